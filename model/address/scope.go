package address

import (
	"net/netip"
	"strconv"
	"strings"
)

// Scope says who can reach an address.
type Scope uint8

// The scopes, from open to most guarded.
const (
	Public Scope = iota
	Private
	Loopback
	LinkLocal
)

func (s Scope) String() string { return [...]string{"public", "private", "loopback", "link-local"}[s] }

var (
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10")
	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	siteLocal   = netip.MustParsePrefix("fec0::/10")
	nat64       = netip.MustParsePrefix("64:ff9b::/96")
)

// ScopeOf classifies an IP address.
func ScopeOf(ip netip.Addr) Scope {
	ip = ip.WithZone("").Unmap()
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	switch {
	case ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast():
		return LinkLocal
	case ip.IsLoopback() || ip.IsUnspecified():
		return Loopback
	case ip.IsPrivate() || !ip.IsGlobalUnicast() || sharedSpace.Contains(ip) || thisNetwork.Contains(ip) ||
		siteLocal.Contains(ip):
		return Private
	}
	return Public
}

// ScopeOfHost classifies a host by its spelling alone. A name other than localhost counts as public.
func ScopeOfHost(host string) Scope {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return Loopback
	}
	if host == "" || !strings.Contains(host, ":") && (host[0] < '0' || host[0] > '9') {
		return Public
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ScopeOf(ip)
	}
	if ip, ok := parseLooseIPv4(host); ok {
		return ScopeOf(ip)
	}
	return Public
}

// ScopeOfURL is ScopeOfHost for a URL that Parse has spelled.
func ScopeOfURL(link string) Scope { return ScopeOfHost(Host(link)) }

// parseLooseIPv4 reads the forms that proxies and C libraries accept: 127.1, 0x7f.0.0.1, 2130706433.
func parseLooseIPv4(host string) (netip.Addr, bool) {
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var ip uint64
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		ip |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}
