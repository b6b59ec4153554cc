package doc

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// KindOther is whatever no other kind is.
const KindOther Kind = "other"

func otherKind() descriptor {
	return descriptor{kind: KindOther, tag: "other", phrase: "another kind of document", item: "link"}
}

// ErrorBody is what a JSON object resembles when it only says that a request failed.
const ErrorBody = "an error message in JSON"

const maxOfferedLinks = 200

var errorMembers = []string{
	"error", "errors", "message", "msg", "detail", "status", "statusCode", "code", "path", "timestamp", "ok", "success",
}

// readOther shows what it can of an unknown shape: its name, and the links in it.
func readOther(v jsondoc.Value) *Content {
	c := &Content{Kind: KindOther, Format: JSON}
	extras := c.extras.Edit()
	extras.keys = trust.ReadKeys(v)
	for member := range v.Members() {
		if len(extras.members) < maxFacts {
			extras.members = append(extras.members, text.Clip(member.Name(), limits.NameBytes))
		}
	}
	extras.resembles = resemblance(v, extras.members)
	c.Name, c.Description = v.First("name", "title", "displayName").Text(), v.Get("description").Text()
	for value := range v.All() {
		if link := value.Text(); address.IsWeb(link) && value.Name() != "$schema" && value.Name() != "@context" {
			name := value.Parent().First("displayName", "title", "name").Text()
			c.Items = append(c.Items, Item{
				Name:        text.Clip(link, limits.URLBytes),
				Description: cmp.Or(text.Clip(name, limits.NameBytes), value.Pointer()),
			})
			if len(c.Items) == maxOfferedLinks {
				break
			}
		}
	}
	return c
}

// resemblance says what JSON is that is certainly no card, and returns "" for any other.
func resemblance(v jsondoc.Value, members []string) string {
	isContent := func(name string) bool { return !slices.Contains(errorMembers, name) }
	switch {
	case !v.Is(jsondoc.Object):
		return string(v.Kind()) + ", not an object"
	case v.Has("mcpServers"):
		return `an MCP client's configuration, with "mcpServers"`
	case v.Has("dependencies", "devDependencies", "scripts"):
		return "a package.json"
	case v.Has("start_url", "short_name"):
		return "a web app's manifest"
	case v.Has("name_for_model"):
		return "a ChatGPT plugin's manifest"
	case !v.Has("name") && v.Has("servers", "serverCards"):
		return "a list of MCP servers"
	case len(members) > 0 && !slices.ContainsFunc(members, isContent):
		return ErrorBody
	}
	return ""
}

// resembling returns the content of a body that is certainly no card, and says what it is.
func resembling(what string, format Format) *Content {
	c := &Content{Kind: KindOther, Format: format}
	c.extras.Edit().resembles = what
	return c
}
