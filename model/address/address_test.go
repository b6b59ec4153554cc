package address_test

import (
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/address"
)

func TestResolve(t *testing.T) {
	for link, want := range map[string]string{
		" HTTPS://me:pw@Bücher.example:443#x": "https://xn--bcher-kva.example/",
		"//cdn.example/a b?q=c d":             "https://cdn.example/a%20b?q=c%20d",
		"../c.json":                           "https://a.example/c.json", "http://[::1]:80/x/../y": "http://[::1]/y",
		"https://under_score.example/": "https://under_score.example/",
		"https://\u0301a.example/":     "",
		"file:///etc/hosts":            "", "https:///x": "", "https://a.example/\x1b": "",
	} {
		got, _ := address.Resolve("https://a.example/.well-known/b.json", link)
		Equal(t, link, got, want)
	}
	got, _ := address.Resolve("http://a.example/", "//cdn.example/a")
	Equal(t, "a link takes its base's scheme", got, "http://cdn.example/a")
}

func TestScopeOfHost(t *testing.T) {
	for want, hosts := range map[address.Scope][]string{
		address.Loopback: {
			"localhost", "app.localhost", "127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "127.1", "2130706433",
			"0x7f.0.0.1", "0177.0.0.1",
		},
		address.Private:   {"10.0.0.1", "172.31.0.1", "192.168.0.1", "100.64.0.1", "fd12::1", "64:ff9b::a00:1"},
		address.LinkLocal: {"169.254.1.1", "fe80::1%eth0"},
		address.Public: {
			"localhost.example", "203.0.113.1", "172.32.0.1", "2001:db8::1", "10.example", "", "10.0.0.1.0",
		},
	} {
		for _, host := range hosts {
			Equal(t, host, address.ScopeOfHost(host), want)
		}
	}
}

func TestIsStaging(t *testing.T) {
	for host, want := range map[string]bool{
		"staging.example.com": true, "api.stg2.example.co.uk": true, "shop-staging.herokuapp.com": true,
		"deploy-preview-4--shop.netlify.app": true,
		"shop-git-main-me.vercel.app":        true, "0a1b2c3d.shop.pages.dev": true,
		"stage.com": false, "www.home-staging.com": false, "dev.example.com": false, "backstage.example.com": false,
		"shop.vercel.app": false, "shop.com.qa": false,
	} {
		Equal(t, host, address.IsStaging(host), want)
	}
}

func TestOfIdentity(t *testing.T) {
	for identity, want := range map[string]string{
		"did:web:a.example%3A8443:team#k": "https://a.example:8443/team/",
		"spiffe://a.example/x":            "https://a.example/x/", "A.example": "https://a.example/",
		"did:key:z6Mk": "", "urn:air:a.example:x": "", "Acme Inc.": "", "did:web:": "",
	} {
		Equal(t, identity, address.OfIdentity(identity), want)
	}
}

func FuzzAPlainLinkIsSpeltAsParseSpellsIt(f *testing.F) {
	for _, link := range []string{
		"https://a.example/b/C_d-1.json", "https://A.example/b", "https://a.example",
		"https://a.example:443/", "https:///a",
		"https://a.example/b/../c", "https://a.example/b/.", "https://a.example/b/..", "https://a.example/./",
		"https://a.example//b",
		"https://a.example./b", "https://a.example/b#c", "https://u@a.example/", "https://a.example/b c",
		"https://a.example/%7e",
	} {
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		if !address.IsPlain(link) {
			return
		}
		if u, err := address.Parse(link); err != nil || u.String() != link {
			t.Errorf("%q is parsed as %v, %v", link, u, err)
		}
	})
}
