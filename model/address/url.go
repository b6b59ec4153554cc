// Package address knows what URLs and host names mean, without asking the network.
package address

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/cardwalk/cardwalk/model/limits"
)

// SchemeError is a well-formed URL that is neither http nor https.
type SchemeError struct{ Scheme string }

func (e SchemeError) Error() string { return fmt.Sprintf("its scheme is %q", e.Scheme) }

// Unlike idna.Lookup, this lets "_" through, which real host names contain.
var hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))

// Parse reads a link as a browser would. An absolute one comes back in the one
// spelling that cardwalk uses for it: without fragment, user or default port.
func Parse(link string) (*url.URL, error) {
	if len(link) > limits.URLBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", limits.URLBytes)
	}
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the link, password and all
	}
	u.Fragment, u.RawFragment, u.User = "", "", nil
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	if u.Scheme == "" {
		return u, nil
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, SchemeError{u.Scheme}
	}
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if host == "" {
		return nil, errors.New("it has no host")
	}
	if utf8.RuneCountInString(host) != len(host) || !utf8.ValidString(host) {
		host, err = hostProfile.ToASCII(host)
		if err != nil {
			return nil, err
		}
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	u.Host = host
	if port != "" && port != defaultPort(u.Scheme) {
		u.Host += ":" + port
	}
	if u.Path == "" {
		u.Path = "/"
	}
	if strings.Contains(u.Path, "./") {
		u = u.ResolveReference(u)
	}
	return u, nil
}

// IsPlain reports whether a link is so simple that it plainly has the spelling that Parse would give it.
// Most are, and that spares taking them apart.
func IsPlain(link string) bool {
	rest, secure := strings.CutPrefix(link, "https://")
	pathAt := strings.IndexByte(rest, '/')
	if !secure || pathAt <= 0 || len(link) > limits.URLBytes || strings.Contains(rest[pathAt:], "./") {
		return false
	}
	for i := range len(rest) {
		c := rest[i]
		anywhere := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '-' || c == '_' || c == '/'
		if !anywhere && (i < pathAt || c < 'A' || c > 'Z') {
			return false
		}
	}
	return true
}

// defaultPort returns the port of an http or https URL that names none.
func defaultPort(scheme string) string {
	if scheme == "http" {
		return "80"
	}
	return "443"
}

// Resolve returns the absolute URL that link means in the document at base.
// Only a relative link can inherit a scheme other than http or https.
func Resolve(base, link string) (string, error) {
	if IsPlain(link) {
		return link, nil
	}
	u, err := Parse(link)
	if err != nil {
		return "", err
	}
	if u.IsAbs() {
		return u.String(), nil
	}
	from, err := url.Parse(base)
	if err != nil || !from.IsAbs() {
		return "", errors.New("there is no base to resolve it against")
	}
	if u.Host == "" {
		return from.ResolveReference(u).String(), nil
	}
	u.Scheme = "https"
	if from.Scheme == "http" {
		u.Scheme = "http"
	}
	return Resolve("", u.String())
}

// IsWeb reports whether link starts with http:// or https://, in any case.
func IsWeb(link string) bool {
	scheme, _, found := strings.Cut(link, "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// Origin returns the scheme, host and port of a URL that Parse has spelled.
func Origin(link string) string {
	_, rest, found := strings.Cut(link, "://")
	if !found {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return link[:len(link)-len(rest)+end]
	}
	return link
}

// Path returns the path of a URL that Parse has spelled.
func Path(link string) string {
	path, _, _ := strings.Cut(link[len(Origin(link)):], "?")
	return path
}

// Host returns the host name of a URL that Parse has spelled.
func Host(link string) string {
	_, host, _ := strings.Cut(Origin(link), "://")
	return strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".")
}

// Registrable returns the domain that a host's owner registered.
func Registrable(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// Related reports whether two hosts have the same owner.
func Related(a, b string) bool { return a != "" && (a == b || Registrable(a) == Registrable(b)) }

// OfIdentity returns the URL prefix that a did:web, a URI with a host or a bare
// domain stands for, or "" if it names no host.
func OfIdentity(identity string) string {
	if did, ok := strings.CutPrefix(identity, "did:web:"); ok {
		did, _, _ = strings.Cut(did, "#")
		identity = strings.NewReplacer(":", "/", "%3A", ":", "%3a", ":").Replace(did)
	} else if _, rest, ok := strings.Cut(identity, "://"); ok {
		identity = rest
	} else {
		identity = strings.TrimPrefix(identity, "dns:")
		if strings.ContainsAny(identity, ": ") || !strings.Contains(identity, ".") {
			return ""
		}
	}
	u, err := Parse("https://" + identity)
	if err != nil {
		return ""
	}
	u.RawQuery = ""
	return strings.TrimSuffix(u.String(), "/") + "/"
}
