package webhook

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"code.dny.dev/ssrf"

	"github.com/orderd/orderd/domain"
)

// A Guard keeps tenants from using webhooks to reach the operator's own network.
type Guard struct{ addresses *ssrf.Guardian }

// NewGuard returns a guard that allows public addresses, and the given ranges or single addresses.
func NewGuard(allowed []string) (*Guard, error) {
	ranges := make([]netip.Prefix, len(allowed))
	for i, text := range allowed {
		var err error
		if ranges[i], err = parseRange(strings.TrimSpace(text)); err != nil {
			return nil, fmt.Errorf("%.64q is not a range of addresses: write one such as 127.0.0.0/8 or fd00::/8", text)
		}
	}
	// Each list ignores the ranges of the other family.
	addresses := ssrf.New(ssrf.WithAllowedV4Prefixes(ranges...), ssrf.WithAllowedV6Prefixes(ranges...), ssrf.WithAnyPort())
	return &Guard{addresses}, nil
}

func parseRange(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(text)
}

// control is a [net.Dialer]'s Control. It sees each address after its name was resolved, and before anything is sent to it.
func (g *Guard) control(network, address string, conn syscall.RawConn) error {
	return g.addresses.Safe(network, address, conn)
}

func (g *Guard) allows(address netip.Addr) bool { return g.addresses.SafeAddr(address.Unmap()) == nil }

// checkURL refuses what is plainly wrong or forbidden, to tell its owner early. It resolves no name.
func (g *Guard) checkURL(text string) error {
	u, err := parseURL(text)
	if err != nil {
		return err
	}
	named := plainAddresses(u.Hostname())
	if named != nil && !slices.ContainsFunc(named, g.allows) {
		return domain.Invalid("url names an address that is not public: " +
			"use another, or have orderd's operator list its range in --webhook-allow")
	}
	return nil
}

// numericHost matches what some resolvers read as an IPv4 address, such as 127.1, 2130706433 and 0x7f.1.
var numericHost = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[\da-f]*)\.?$`)

// parseURL never quotes the URL, which may hold a token.
func parseURL(text string) (*url.URL, error) {
	if len(text) > MaxURLBytes {
		return nil, domain.Invalid("url is %d bytes long: send at most %d", len(text), MaxURLBytes)
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(text, " ") {
		return nil, domain.Invalid("url must be a whole http or https URL, such as https://shop.example/hooks")
	}
	_, addressErr := netip.ParseAddr(u.Hostname())
	port, portErr := strconv.ParseUint(u.Port(), 10, 16)
	switch {
	case u.User != nil:
		return nil, domain.Invalid("url holds a user or a password, which every writing key of the tenant could read: " +
			"check the signature instead")
	case u.Port() != "" && (portErr != nil || port == 0):
		return nil, domain.Invalid("url has a port that is not from 1 to 65535")
	case addressErr != nil && numericHost.MatchString(u.Hostname()):
		return nil, domain.Invalid("url has an address in an unusual form: write four decimal numbers, or a name")
	}
	return u, nil
}

// plainAddresses returns the addresses that a host stands for, or nil if only a resolver can tell.
func plainAddresses(host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	name := strings.TrimSuffix(strings.ToLower(host), ".")
	if name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}
