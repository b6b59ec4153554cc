package doc

import (
	"bytes"
	"html"
	"regexp"
	"strings"
)

// KindHTML is a web page.
const KindHTML Kind = "html"

func pageKind() descriptor {
	return descriptor{
		kind: KindHTML, tag: "page", phrase: "an HTML page", item: "link",
		types: []string{"text/html"},
	}
}

// A page may open with comments or an XML declaration, and needs no doctype.
var htmlStart = regexp.MustCompile(`(?is)^(?:\s|<!--.*?-->|<\?xml.*?\?>)*` +
	`<(?:!doctype\s+html|html|head|body|title|meta|script|link|style|div|main|h1|p|a|br|center|iframe)[\s>/]`)

func isPage(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) && htmlStart.Match(start)
}

var pageTitle = regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`)

func readPage(text []byte) *Content {
	c := &Content{Kind: KindHTML, Format: HTML}
	if title := pageTitle.FindSubmatch(text[:min(len(text), 4*sniffBytes)]); title != nil {
		c.Name = strings.TrimSpace(html.UnescapeString(string(title[1])))
	}
	return c
}
