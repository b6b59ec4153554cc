package page

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
)

// A site's text gets onto the page only as a node, which the renderer escapes.
// A template would do the same in several times the time, and keeps the linker from dropping unused methods.
type node = *html.Node

// el returns an element, named with its classes as in "span.tag". A child may be nil.
func el(name string, children ...node) node {
	tag, classes, _ := strings.Cut(name, ".")
	n := &html.Node{Type: html.ElementNode, Data: tag}
	classes = strings.TrimSpace(strings.ReplaceAll(classes, ".", " "))
	if classes != "" {
		with(n, "class", classes)
	}
	return add(n, children...)
}

func add(parent node, children ...node) node {
	for _, child := range children {
		if child != nil {
			parent.AppendChild(child)
		}
	}
	return parent
}

func with(n node, attribute, value string) node {
	n.Attr = append(n.Attr, html.Attribute{Key: attribute, Val: value})
	return n
}

// words returns a text as one line, and lines keeps its breaks.
func words(s string) node { return &html.Node{Type: html.TextNode, Data: text.Clean(s)} }
func lines(s string) node { return &html.Node{Type: html.TextNode, Data: text.CleanLines(s)} }

// some returns an element that holds a text, or nil if there is none.
func some(name, s string) node {
	if s == "" {
		return nil
	}
	return el(name, lines(s))
}

// each returns an element with a child for each item, or nil if there is none.
func each[T any](name string, items []T, child func(T) node) node {
	if len(items) == 0 {
		return nil
	}
	n := el(name)
	for _, item := range items {
		add(n, child(item))
	}
	return n
}

// titled puts a heading above a part, if that is not nil.
func titled(title string, part node) node {
	if part == nil {
		return nil
	}
	return el("div", el("h4", words(title)), part)
}

func jump(id string, children ...node) node { return with(el("a", children...), "href", "#"+id) }

// value returns a text, as a link if it is an http or https URL and nothing else.
func value(s string) node {
	if !address.IsWeb(s) || strings.ContainsAny(s, " {") || s != text.Clean(s) {
		return words(s)
	}
	return with(with(el("a", words(s)), "href", s), "rel", "noopener nofollow")
}
