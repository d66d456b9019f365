package webhook

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

var errNotPublic = errors.New("the address is not public")

// notPublic are the special-purpose blocks, less those of IPv6 that lie outside globalIPv6 anyway.
var notPublic = prefixes(
	"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24",
	"192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
	// One cloud serves its hosts' agents at an address that looks public.
	"168.63.129.16/32",
	"2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// translated addresses end in the IPv4 address that they lead to.
	translated = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// guard is the networks that may be dialled besides the public ones.
type guard []netip.Prefix

func newGuard(networks []string) (g guard, _ error) {
	for _, text := range networks {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if single, singleErr := netip.ParseAddr(text); singleErr == nil {
			network, err = single.Unmap().Prefix(single.Unmap().BitLen())
		}
		switch {
		case text == "":
		case err != nil:
			return nil, fmt.Errorf("--webhook-allow-networks: %q is neither an address nor a network such as 10.1.0.0/16", text)
		default:
			g = append(g, network)
		}
	}
	return g, nil
}

func (g guard) allows(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	within := func(network netip.Prefix) bool { return network.Contains(address) }
	switch {
	case slices.ContainsFunc(g, within):
		return true
	case translated.Contains(address):
		return g.allows(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	}
	return (address.Is4() || globalIPv6.Contains(address)) && !slices.ContainsFunc(notPublic, within)
}

// control runs for each socket before it connects, with the address that the name has resolved to.
// So a name cannot show one address to a check and another to the request.
func (g guard) control(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !g.allows(to.Addr()) {
		return errNotPublic
	}
	return nil
}
