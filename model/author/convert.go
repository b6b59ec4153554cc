package author

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// What home-made catalogs call their lists and an entry's members, the likeliest first.
var (
	listNames = []string{
		"entries", "resources", "services", "tools", "capabilities", "agents", "servers", "mcpServers",
		"skills", "apis", "endpoints", "items", "catalog", "itemListElement", "@graph", "hasPart", "dataset",
	}
	linkNames = []string{"url", "href", "uri", "link", "card", "cardUrl", "contentUrl", "spec", "endpoint", "@id"}
	nameNames = []string{"displayName", "name", "title", "label"}
	typeNames = []string{"type", "mediaType", "contentType", "mimeType", "encodingFormat", "format"}
)

// object is a JSON object in the making.
type object []string

func (o *object) add(name, value string) { *o = append(*o, jsondoc.Quote(name)+":"+value) }
func (o object) String() string          { return "{" + strings.Join(o, ",") + "}" }

// conversion keeps track of what has found a place, so that the rest can be kept.
type conversion struct {
	placed  map[jsondoc.Value]bool
	entries []string
	key     string // of the extension
}

// Convert returns the catalog that a home-made one stands for, or "" if it lists nothing. domain may be "".
// What has no place goes under an extension. What takes the linked documents to know is left for other fixes.
func Convert(root jsondoc.Value, domain string) string {
	c := &conversion{placed: map[jsondoc.Value]bool{}, key: "original"}
	domain = cmp.Or(domain, domainOf(root))
	if domain != "" {
		c.key = "https://" + domain + "/extensions/original"
	}
	const depth = 3
	c.find(root, depth)
	if c.entries == nil {
		return ""
	}
	var catalog, host object
	catalog.add("specVersion", `"1.0"`)
	name := cmp.Or(c.take(root.Get("host"), isText, nameNames...), c.take(root, isText, nameNames...),
		c.take(root, isText, "site", "organization", "publisher", "provider"))
	if name != "" || domain != "" {
		host.add("displayName", cmp.Or(name, jsondoc.Quote(domain)))
		if domain != "" {
			host.add("identifier", jsondoc.Quote(domain))
		}
		catalog.add("host", host.String())
	}
	catalog.add("entries", "["+strings.Join(c.entries, ",")+"]")
	c.keep(&catalog, c.rest(root))
	return catalog.String()
}

// domainOf returns the domain that a document calls its own, or else the one that most of its links are on.
func domainOf(root jsondoc.Value) (domain string) {
	fits := func(host string) bool { return address.IsDomain(host) && !address.IsCodeHost(host) }
	if own := address.Host(address.OfIdentity(root.First("domain", "url", "website", "homepage").Text())); fits(own) {
		return strings.TrimPrefix(own, "www.")
	}
	counts := map[string]int{}
	for v := range root.All() {
		host := strings.TrimPrefix(address.Host(v.Text()), "www.")
		if address.IsWeb(v.Text()) && slices.Contains(linkNames, v.Name()) && fits(host) {
			counts[host]++
			if counts[host] > counts[domain] {
				domain = host
			}
		}
	}
	return domain
}

func isText(v jsondoc.Value) bool { return v.Text() != "" }

func isLink(v jsondoc.Value) bool {
	link := v.Text()
	return !strings.ContainsAny(link, " \n{") &&
		(address.IsWeb(link) || strings.HasPrefix(link, "/") || strings.HasPrefix(link, "./"))
}

// take returns the JSON of the first of some members that fits, which then has its place; or "".
func (c *conversion) take(v jsondoc.Value, fits func(jsondoc.Value) bool, names ...string) string {
	for _, name := range names {
		if member := v.Get(name); !c.placed[member] && fits(member) {
			c.placed[member] = true
			return string(member.Raw())
		}
	}
	return ""
}

// find makes entries of the lists in a value: those that are named as one, or whose items link something.
func (c *conversion) find(v jsondoc.Value, depth int) {
	named := slices.Contains(listNames, v.Name()) || v.Parent().Raw() == nil && v.Is(jsondoc.Array)
	for _, items := range []iter.Seq[jsondoc.Value]{v.Elements(), v.Members()} {
		for item := range items {
			inner := cmp.Or(item.Get("item"), item) // as schema.org wraps it
			links := slices.ContainsFunc(linkNames, func(name string) bool { return isLink(inner.Get(name)) })
			listed := named || v.Is(jsondoc.Array) && links &&
				!slices.Contains([]string{"authors", "contacts", "maintainers"}, v.Name())
			switch {
			case listed && (links || isLink(item) && (v.Is(jsondoc.Array) || item.Name() != "url")):
				c.entry(inner, item.Name())
			case listed && v.Is(jsondoc.Array) && inner.First(nameNames...).Is(jsondoc.String) &&
				!inner.Has(listNames...):
				c.entry(inner, "")
			case depth > 0 && (v.Is(jsondoc.Object) || named):
				c.find(item, depth-1)
			}
		}
	}
}

// entry converts one item. key is its name in a map, or "".
func (c *conversion) entry(v jsondoc.Value, key string) {
	c.entries = append(c.entries, c.entryOf(v, key).String())
	c.placed[v] = true
}

func (c *conversion) entryOf(v jsondoc.Value, key string) (e object) {
	put := func(name, value string) {
		if value != "" {
			e.add(name, value)
		}
	}
	isURN := func(v jsondoc.Value) bool { return strings.HasPrefix(v.Text(), "urn:ai") }
	put("identifier", c.take(v, isURN, "identifier", "id", "@id"))
	name := c.take(v, isText, nameNames...)
	if key != "" && (name == "" || name == jsondoc.Quote(key)) {
		name, key = jsondoc.Quote(key), ""
	}
	put("displayName", name)
	link := c.take(v, isLink, linkNames...)
	if isLink(v) {
		link, c.placed[v] = string(v.Raw()), true
	}
	if link == "" { // it is all there is of the thing
		put("type", `"application/json"`)
		put("description", c.take(v, isText, "description", "summary"))
		put("data", string(v.Raw()))
		return e
	}
	put("type", c.take(v, func(v jsondoc.Value) bool { return doc.MediaType(v.Text()).Valid() }, typeNames...))
	put("url", link)
	put("description", c.take(v, isText, "description", "summary", "about"))
	put("version", c.take(v, isText, "version"))
	isWords := func(v jsondoc.Value) bool {
		return isText(v) || !v.Empty() && v.Is(jsondoc.Array) && len(v.Strings()) == v.Len()
	}
	put("tags", c.take(v, isWords, "tags", "keywords", "categories"))
	put("capabilities", c.take(v, isWords, "capabilities"))
	put("representativeQueries", c.take(v, isWords, "representativeQueries"))
	rest := c.rest(v)
	if key != "" {
		rest = "{" + jsondoc.Quote(key) + ":" + cmp.Or(rest, "{}") + "}"
	}
	c.keep(&e, rest)
	return e
}

// keep puts what has found no place, if anything, under the extension.
func (c *conversion) keep(o *object, rest string) {
	if rest != "" {
		o.add("extensions", "{"+jsondoc.Quote(c.key)+":"+rest+"}")
	}
}

// rest returns a value without what has a place, or "" if nothing is left of it.
func (c *conversion) rest(v jsondoc.Value) string {
	if c.placed[v] {
		return ""
	}
	if v.Empty() || !v.Is(jsondoc.Object) && !v.Is(jsondoc.Array) {
		return string(v.Raw())
	}
	var members object
	for member := range v.Members() {
		if rest := c.rest(member); rest != "" {
			members.add(member.Name(), rest)
		}
	}
	var elements []string
	for element := range v.Elements() {
		if rest := c.rest(element); rest != "" {
			elements = append(elements, rest)
		}
	}
	switch {
	case members != nil:
		return members.String()
	case elements != nil:
		return "[" + strings.Join(elements, ",") + "]"
	}
	return ""
}
