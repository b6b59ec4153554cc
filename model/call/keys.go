package call

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Key is a value that a card says its endpoint needs, and that a person has to bring.
type Key struct {
	Name     string
	In       string // header, query or cookie
	Template string // of the whole value, with {} for what is typed
	About    string
	Public   bool // a setting, not a secret
}

// Bearer is the key to ask for where a card names none.
var Bearer = Key{Name: "Authorization", In: "header", Template: "Bearer {}", About: "a bearer token"}

var (
	variable = regexp.MustCompile(`\$?\{[^{}]+\}`)
	keyName  = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)
)

const maxKeys = 8

// KeysOf returns the keys that a card declares for one of its endpoints, as that is written in it.
func KeysOf(card *doc.Content, endpoint string) (keys []Key) {
	v := card.Tree()
	for remote := range v.Get("remotes").Elements() {
		for header := range remote.Get("headers").Elements() {
			if remote.Get("url").Text() == endpoint &&
				(header.Get("isRequired").True() || header.Get("isSecret").True()) {
				keys = append(keys, headerKey(header))
			}
		}
	}
	if key, found := agentKey(v); found {
		keys = append(keys, key)
	}
	if keys == nil && strings.Contains(strings.ToLower(card.SignIn), "bearer") {
		keys = []Key{Bearer}
	}
	keys = slices.DeleteFunc(keys, func(k Key) bool { return !keyName.MatchString(k.Name) })
	return keys[:min(len(keys), maxKeys)]
}

func headerKey(header jsondoc.Value) Key {
	k := Key{Name: header.Get("name").Text(), In: "header", Template: "{}", About: header.Get("description").Text()}
	value := header.Get("value").Text()
	switch {
	case len(variable.FindAllString(value, 2)) == 1:
		k.Template = variable.ReplaceAllLiteralString(value, "{}")
	case strings.EqualFold(k.Name, Bearer.Name):
		k.Template = Bearer.Template
	default:
		k.Public = !header.Get("isSecret").True() && secret.InHeader(http.Header{k.Name: {"a value"}}) == nil
	}
	return k
}

// agentKey returns the first of an agent's security schemes that a typed value satisfies.
func agentKey(card jsondoc.Value) (Key, bool) {
	for scheme := range card.Get("securitySchemes").Members() {
		inner := cmp.Or(scheme.First("apiKeySecurityScheme", "httpAuthSecurityScheme"), scheme)
		switch in := inner.First("location", "in").Text(); {
		case slices.Contains([]string{"header", "query", "cookie"}, in):
			return Key{
				Name: inner.Get("name").Text(), In: in, Template: "{}", About: inner.Get("description").Text(),
			}, true
		case strings.EqualFold(inner.Get("scheme").Text(), "basic"):
			return Key{Name: Bearer.Name, In: "header", Template: "Basic {}", About: "user:password"}, true
		case inner.Has("scheme", "flows", "openIdConnectUrl", "oauth2SecurityScheme", "openIdConnectSecurityScheme"):
			return Bearer, true
		}
	}
	return Key{}, false
}

// Value returns what is sent for what a person typed, with or without the words before it.
func (k Key) Value(typed string) string {
	before, after, _ := strings.Cut(k.Template, "{}")
	hasScheme := strings.EqualFold(k.Name, Bearer.Name) && strings.Contains(typed, " ")
	switch {
	case before == "Basic " && strings.Contains(typed, ":"):
		return before + base64.StdEncoding.EncodeToString([]byte(typed))
	case hasScheme || before != "" && strings.HasPrefix(typed, before):
		return typed
	}
	return before + typed + after
}
