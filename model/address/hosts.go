package address

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var (
	// "dev" and "test" are left out: they name developer portals and products as often as stages.
	stageWord    = regexp.MustCompile(`(^|[.-])(staging|stage|stg|preview|preprod|uat|qa)\d*([.-]|$)`)
	previewBuild = regexp.MustCompile(`--.+\.netlify\.app$|-git-.+\.vercel\.app$|^[0-9a-f]{8}\..+\.pages\.dev$|` +
		`\.(ngrok(-free)?\.(io|app|dev)|trycloudflare\.com|loca\.lt)$`)
)

// IsStaging reports whether a host is named like a staging or preview deployment.
func IsStaging(host string) bool {
	// A company may be called "stage"; only what it puts before its own name counts,
	// unless that name is itself a label on a hosting platform.
	own := Registrable(host)
	if suffix, icann := publicsuffix.PublicSuffix(host); !icann && strings.Contains(suffix, ".") {
		own = suffix
	}
	return stageWord.MatchString(strings.TrimSuffix(host, own)) || previewBuild.MatchString(host)
}

var codeHosts = []string{
	"github.com", "gist.github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "huggingface.co",
}

// IsCodeHost reports whether a host shows or serves other people's repositories.
func IsCodeHost(host string) bool {
	return slices.Contains(codeHosts, strings.TrimPrefix(host, "www.")) ||
		strings.HasSuffix(host, ".githubusercontent.com")
}

var filePages = []struct {
	page *regexp.Regexp
	raw  string
}{
	{regexp.MustCompile(`^https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^?]+).*`),
		"https://raw.githubusercontent.com/$1/$2"},
	{regexp.MustCompile(`^https?://gitlab\.com/(.+?)/-/blob/([^?]+).*`), "https://gitlab.com/$1/-/raw/$2"},
	{regexp.MustCompile(`^https?://(bitbucket\.org|codeberg\.org)/([^/]+/[^/]+)/src/([^?]+).*`),
		"https://$1/$2/raw/$3"},
	{regexp.MustCompile(`^https?://huggingface\.co/(.+?)/blob/([^?]+).*`), "https://huggingface.co/$1/resolve/$2"},
}

// RawFile returns the URL of the file that a code host's page shows, or "" for any other page.
func RawFile(link string) string {
	for _, p := range filePages {
		if p.page.MatchString(link) {
			return p.page.ReplaceAllString(link, p.raw)
		}
	}
	return ""
}

// IsDomain reports whether a host is a public name, and no address.
func IsDomain(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && strings.Contains(host, ".") && ScopeOfHost(host) == Public
}

var placeholder = regexp.MustCompile(`(^|\.)(your[-_]?(domain|site|website|company|org|host|app|server|name)|` +
	`my[-_]?(domain|company)|change[-_]?me|placeholder)(\.[a-z]{2,4})?$`)

// IsPlaceholder reports whether a host is what a template has in place of one, such as your-domain.com.
func IsPlaceholder(host string) bool {
	mayBe := strings.Contains(host, "your") || strings.Contains(host, "my") || strings.Contains(host, "change") ||
		strings.Contains(host, "placeholder")
	return mayBe && placeholder.MatchString(host) // it is asked of every link
}

// IsExample reports whether a host is one that RFC 2606 keeps for examples.
func IsExample(host string) bool {
	reserved := []string{".example", ".example.com", ".example.org", ".example.net"}
	return slices.ContainsFunc(reserved, func(end string) bool {
		return strings.HasSuffix(host, end) || host == end[1:]
	})
}

var gitHubPage = regexp.MustCompile(`^https?://(?:www\.)?github\.com/[^/]+/[^/]+(?:/?$|/tree/)`)

// IsRepositoryPage reports whether a URL alone shows that a code host answers it with a page.
func IsRepositoryPage(link string) bool {
	return IsCodeHost(Host(link)) && (RawFile(link) != "" || gitHubPage.MatchString(link)) &&
		!strings.Contains(link, "raw=")
}
