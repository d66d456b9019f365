package webhook

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"
)

// No test here opens a socket: the guard is asked as a function.

func TestOnlyPublicAddressesPass(t *testing.T) {
	const public = "1.0.0.1 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 ::ffff:1.0.0.1 64:ff9b::100:1 2600::1 2a00::1"
	const others = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.9 192.0.2.1
		192.168.1.1 198.19.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::7f00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:7f00:1::1
		fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1`
	for list, want := range map[string]bool{public: true, others: false} {
		for address := range strings.FieldsSeq(list) {
			if got := guard(nil).allows(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s: allowed is %t", address, got)
			}
		}
	}
}

func TestTheOperatorAllowsMoreNetworks(t *testing.T) {
	g, err := newGuard([]string{"10.1.0.0/16", " 192.168.0.7", "fd00::/64", ""})
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"10.1.200.3:80": true, "[::ffff:10.1.0.1]:80": true, "192.168.0.7:443": true, "[fd00::9]:80": true, "1.0.0.1:80": true,
		"10.2.0.1:80": false, "192.168.0.8:443": false, "127.0.0.1:80": false, "name.invalid:80": false,
	} {
		if got := g.control("tcp", address, nil) == nil; got != want {
			t.Errorf("%s: allowed is %t", address, got)
		}
	}
	if _, err := newGuard([]string{"intranet"}); err == nil || !strings.Contains(err.Error(), `--webhook-allow-networks: "intranet"`) {
		t.Errorf("a name was taken for a network: %v", err)
	}
	if newClient(g).Transport.(*http.Transport).Proxy != nil {
		t.Error("a proxy would dial in the guard's place")
	}
}

func TestTriesSlowDownAndEndAfterThreeDays(t *testing.T) {
	var pauses []time.Duration
	var total time.Duration
	for pause := pauseAfter(0, 0); pause > 0; pause = pauseAfter(len(pauses), total) {
		pauses, total = append(pauses, pause), total+pause
	}
	if total != 72*time.Hour || len(pauses) < 18 || len(pauses) > 21 || pauses[0] > 6*time.Second || pauses[4] < 6*time.Minute {
		t.Errorf("%s in all: %v", total, pauses)
	}
}
