package pointers

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Page is what an HTML page offers to discovery.
type Page struct {
	Base    string // the href of its <base>
	Links   []Pointer
	Scripts [][2]int // where each JSON-LD script starts and ends
}

// InPage reads an HTML page.
func InPage(text []byte) (page Page) {
	source, tokens := &jsondoc.Source{Text: text}, html.NewTokenizer(bytes.NewReader(text))
	inData := false
	for offset := 0; ; {
		kind := tokens.Next()
		start := offset
		offset += len(tokens.Raw())
		if kind == html.ErrorToken {
			return page
		}
		if kind == html.TextToken && inData {
			page.Scripts = append(page.Scripts, [2]int{start, offset})
		}
		inData = false
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch name, _ := tokens.TagName(); atom.Lookup(name) {
		case atom.Link:
			if a := attributes(tokens); a["href"] != "" {
				tag := string(text[start:offset])
				page.Links = append(page.Links, byRel(a["href"], a["rel"], tag, source.Position(start))...)
			}
		case atom.Base:
			if page.Base == "" {
				page.Base = attributes(tokens)["href"]
			}
		case atom.Script:
			mediaType := strings.ToLower(strings.TrimSpace(attributes(tokens)["type"]))
			inData = strings.HasPrefix(mediaType, "application/ld+json")
		}
	}
}

func attributes(tokens *html.Tokenizer) map[string]string {
	all := map[string]string{}
	for more := true; more; {
		var name, value []byte
		name, value, more = tokens.TagAttr()
		all[string(name)] = string(value)
	}
	return all
}
