package e2e

import (
	"testing"

	"hiregate/gateway/gatewaytest"
	"hiregate/internal/recruiting/app"
)

func TestTheProofForAnySchemaHoldsForThisOne(t *testing.T) {
	t.Parallel()
	gatewaytest.Prove(t, app.Product, gatewaytest.Proof{Public: []string{"Employer", "Job", "ScreeningQuestion"}})
}
