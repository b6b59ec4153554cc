package compare

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

// comparer compares the resources of two reports.
type comparer struct {
	links
	done map[[2]*doc.Content][]Change // the items of documents that several entries share
}

func (c *comparer) row(row *Row, m *matching) []Change {
	n, before, after := &notes{}, row.Old, row.New
	if before != nil && after != nil {
		c.resource(n, before, after)
		return n.changes
	}
	switch hidden, label := m.hiddenBy(row), row.Node().Label(); {
	case hidden != "" && after == nil:
		n.add(Unknown, "it may still be listed: the new "+text.Quote(hidden)+" was not read", label, "")
	case hidden != "":
		n.add(Unknown, "it may have been listed before: the old "+text.Quote(hidden)+" was not read", "", label)
	case after == nil && before.Kind == doc.KindCatalog && before.Parent != nil:
		n.add(Changed, "the catalog is no longer listed", label, "") // what it held speaks for itself
	case after == nil:
		n.add(Breaking, "the resource is gone", label, "")
	default:
		n.add(Added, "the resource is new", "", label)
	}
	return n.changes
}

func (c *comparer) resource(n *notes, before, after *model.Node) {
	if before.Entry != nil && after.Entry != nil {
		c.entry(n, before, after)
	}
	signature(n, before, after)
	if !obtained(n, before, after) {
		return
	}
	was, is := before.Content, after.Content
	servers := before.Kind != after.Kind && before.Kind.IsServer() && after.Kind.IsServer() &&
		(before.Parent == nil || after.Parent == nil)
	if before.Kind != after.Kind && !servers {
		n.add(Breaking, "its kind has changed", was.Phrase(), is.Phrase())
		return
	}
	silent := func(node *model.Node) bool { return node.Kind == doc.KindEndpoint && node.LiveServer() == nil }
	switch {
	case servers: // a card and a server that is named by itself have only their tools in common
	case silent(before) || silent(after):
		c.endpoints(n, before, after)
		return
	default:
		summary(n, before, after)
		c.document(n, was, is, c.endpoints(n, before, after))
	}
	key := [2]*doc.Content{was, is}
	if _, known := c.done[key]; !known || before.Kind == doc.KindEndpoint {
		c.done[key] = c.items(before, after)
	}
	n.changes = append(n.changes, c.done[key]...)
}

func (c *comparer) entry(n *notes, before, after *model.Node) {
	was, is := before.Entry, after.Entry
	if before.Declared() != after.Declared() {
		n.add(Breaking, "its declared kind has changed", string(was.Type), string(is.Type))
	} else {
		n.value(Changed, "its type", was.Type.Essence(), is.Type.Essence())
	}
	n.value(Changed, "its version", was.Version, is.Version)
	n.value(Changed, "its name", was.Name, is.Name)
	n.prose("its description", was.Description, is.Description)
	if c.plain(before.URL) != c.plain(after.URL) {
		level := Changed
		if before.Kind == doc.KindRegistry || before.Kind == doc.KindEndpoint { // its link is its endpoint
			level = Breaking
		}
		n.add(level, "its link has changed", cmp.Or(before.URL, "inline"), cmp.Or(after.URL, "inline"))
	}
	n.value(Changed, "its list of tags", sortedList(was.Tags), sortedList(is.Tags))
	n.value(Changed, "its list of capabilities", sortedList(was.Capabilities()), sortedList(is.Capabilities()))
	n.prose("its list of queries", sortedList(was.Queries()), sortedList(is.Queries()))
}

func stateOf(n *model.Node) string {
	if n.State == model.OK {
		return "ok"
	}
	return cmp.Or(n.Why, string(n.State))
}

// obtained notes a change in whether a document is there, and reports whether both sides can be read.
func obtained(n *notes, before, after *model.Node) bool {
	seen := func(node *model.Node) bool { return node.State == model.OK || node.State == model.Dead }
	lacked := func(node *model.Node) bool { return node.Document != nil && node.Document.Lacked() != nil }
	switch was, is := stateOf(before), stateOf(after); {
	case before.State == model.OK && before.Document != nil && before.Document.Local && lacked(after):
		n.add(Breaking, "its file is gone", "", "")
	case before.State == model.OK && after.State == model.OK && !lacked(before) && lacked(after):
		n.add(Unknown, "the new side lacks its file, which only the live site has", "", "")
		return true
	case seen(before) != seen(after):
		n.add(Unknown, "it could be seen on one side only", was, is)
	case before.State == model.OK && after.State == model.Dead:
		n.add(Breaking, "the resource is newly dead", was, is)
	case before.State == model.Dead && after.State == model.OK:
		n.add(Added, "the resource is no longer dead", was, is)
	case before.State != model.OK || before.Content == nil || after.Content == nil:
	default:
		return true
	}
	return false
}

func signature(n *notes, before, after *model.Node) {
	rank := map[model.Signed]int{model.ByThirdParty: 1, model.ByPublisher: 2}
	was, is := cmp.Or(string(before.Signed()), "none"), cmp.Or(string(after.Signed()), "none")
	switch {
	case was == is || before.State != model.OK || after.State != model.OK ||
		(before.Entry == nil) != (after.Entry == nil):
	case is == "none" && before.Signed() != model.SignatureFailed:
		n.add(Breaking, "its signature is lost", was, is)
	case was == "none":
		n.add(Added, "it has a signature", was, is)
	case before.Signed() == model.NotVerified || after.Signed() == model.NotVerified:
		n.add(Unknown, "its signature could be checked on one side only", was, is)
	case rank[after.Signed()] < rank[before.Signed()]:
		n.add(Breaking, "its signature is lost", was, is)
	default:
		n.add(Changed, "its signature has changed", was, is)
	}
}

// summary compares what two documents of one kind say of themselves, where their entries have not said it already.
func summary(n *notes, before, after *model.Node) {
	was, is := before.Content, after.Content
	oldEntry, newEntry := cmp.Or(before.Entry, &doc.Entry{}), cmp.Or(after.Entry, &doc.Entry{})
	own := "its"
	if before.Entry != nil {
		own = "its document's"
	}
	if was.Version != oldEntry.Version || is.Version != newEntry.Version {
		n.value(Changed, own+" version", was.Version, is.Version)
	}
	if was.Description != oldEntry.Description || is.Description != newEntry.Description {
		n.prose(own+" description", was.Description, is.Description)
	}
	if was.Name != oldEntry.Name || is.Name != newEntry.Name {
		n.value(Changed, own+" name", was.Name, is.Name)
	}
	if unordered(was.SignIn) != unordered(is.SignIn) || was.NeedsKey != is.NeedsKey {
		n.signIn(was.SignIn, is.SignIn)
	}
	n.prose("its text", was.Markdown(), is.Markdown())
	if old, fresh := before.LiveServer(), after.LiveServer(); old != nil && fresh != nil {
		n.prose("what the server tells a model", old.Server.Instructions, fresh.Server.Instructions)
		if before.Kind != doc.KindEndpoint {
			n.value(Changed, "the running server's version", old.Server.Version, fresh.Server.Version)
		}
	}
}

// unordered returns the words of a phrase that lists things.
func unordered(phrase string) string {
	return sortedList(strings.FieldsFunc(phrase, func(r rune) bool { return strings.ContainsRune(" ,;()", r) }))
}
