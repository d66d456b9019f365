package authz_test

import (
	"sync"
	"testing"

	"hiregate/authz"
)

func TestRequestsThatSpecializeARuleAtOnceGetTheSameCondition(t *testing.T) {
	t.Parallel()
	for range 50 {
		policy, _, err := compile(t, probe("record.size == 1 || record.loan.state == 'OUT'"))
		if err != nil {
			t.Fatal(err)
		}
		view := policy.View(&authz.Viewer{UserID: "someone"})
		var conditions [8]authz.Expr
		var all sync.WaitGroup
		for i := range conditions {
			all.Go(func() { conditions[i] = view.Readable(policy.Type("Probe")) })
		}
		all.Wait()
		for _, condition := range conditions {
			if condition != view.Readable(policy.Type("Probe")) {
				t.Fatal("a request got a condition by which no later lookup finds its verdict")
			}
		}
	}
}
