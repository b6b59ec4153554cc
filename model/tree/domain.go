package tree

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// DomainOf returns the public domain on which a document is or will be published, or "" if that is unknown.
func (t *Tree) DomainOf(in *model.Document) string {
	domain, known := t.domains[in]
	if !known {
		domain = t.findDomain(in)
		t.domains[in] = domain
	}
	return domain
}

func (t *Tree) findDomain(in *model.Document) string {
	hosts := []string{address.Host(t.Origin), address.Host(t.URL)}
	if in != nil && !in.Local && address.IsWeb(in.Asked) && t.IsStrangers(in) {
		hosts = []string{address.Host(in.Asked)}
	} else if len(t.Roots) > 0 && t.Roots[0].Content != nil && t.Roots[0].Content.Catalog != nil {
		hosts = append(hosts, address.Host(address.OfIdentity(t.Roots[0].Content.Catalog.HostIdentifier)))
	}
	for _, host := range hosts {
		if address.IsDomain(host) && !address.IsCodeHost(host) && !address.IsPlaceholder(host) {
			return strings.TrimPrefix(host, "www.")
		}
	}
	return ""
}

// IsPlaceholder reports whether a host that a document names was left in it from a template or an example.
func (t *Tree) IsPlaceholder(in *model.Document, host string) bool {
	if address.IsExample(host) {
		own := t.DomainOf(in)
		return own != "" && !address.IsExample(own)
	}
	return address.IsPlaceholder(host) && !address.Related(host, address.Host(t.URL))
}

// findPlatform goes by the home page too, since a development server may give itself away nowhere else.
func (t *Tree) findPlatform() (platform model.Platform) {
	for _, lookup := range t.Lookups {
		if page := lookup.Searched; page != nil && page.Path == "" &&
			address.Origin(page.URL) == address.Origin(t.URL) {
			platform = cmp.Or(platform, page.Platform)
			if t.Form == model.DevServer && bytes.Contains(page.Text, []byte("/@vite/client")) {
				return model.Vite
			}
		}
	}
	if len(t.Roots) > 0 && t.Roots[0].Document != nil {
		platform = cmp.Or(t.Roots[0].Document.Platform, platform)
	}
	return platform
}

// IsStrangers reports whether a document is of another registrable domain, before and after its redirects.
func (t *Tree) IsStrangers(d *model.Document) bool {
	return !d.Local && !slices.ContainsFunc(t.home, func(home string) bool {
		return address.Related(home, address.Host(d.URL)) || address.Related(home, address.Host(d.Asked))
	})
}
