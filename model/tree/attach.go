package tree

import (
	"cmp"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// attach gives an entry's node its document, as far as the walk has got.
func (t *Tree) attach(n *model.Node) {
	e, declared := n.Entry, n.Declared()
	ref, fetchable := n.ListedIn.Target(e)
	n.URL, n.State = cmp.Or(ref.URL, e.URL), model.Skipped
	switch {
	case e.Inline() != nil:
		n.State, n.Content = model.OK, e.Inline()
	case !fetchable:
		n.Why = "nothing to fetch"
	case declared == doc.KindRegistry:
		n.Kind, n.Why = doc.KindRegistry, notSearched
	default:
		n.Document = t.Fetched(ref, model.WantEntry(e))
		if n.Document != nil {
			n.State, n.Content = model.OK, n.Document.Read(e.Type.Reading())
			if !address.IsWeb(n.URL) {
				n.URL = n.Document.Name()
			}
		} else {
			n.State, n.Why = t.unasked(ref)
		}
	}
	n.Name = e.Name
	if n.Content != nil {
		n.Kind = n.Content.Kind
		if n.Kind != doc.KindHTML {
			n.Name = cmp.Or(n.Name, n.Content.Name)
		}
	}
	if n.Name == "" {
		n.Name = e.ShortName()
	}
}

// Fetched returns a document once enough of it has been read.
func (t *Tree) Fetched(ref model.Ref, want model.Want) *model.Document {
	if d := t.Documents[ref]; d != nil && d.Satisfies(want) {
		return d
	}
	return nil
}

// attachLinked gives a skill index the documents of its skills.
func (t *Tree) attachLinked(n *model.Node) {
	if n.Content == nil || !n.Content.HasLinks {
		return
	}
	if t.linked[n.Content] == nil {
		linked := make([]*model.Document, len(n.Content.Items))
		for i, item := range n.Content.Items {
			if item.Link != nil {
				ref, _ := n.Holder().Link(item.Link.URL)
				linked[i] = t.Fetched(ref, model.WantSkill(item.Link))
			}
		}
		t.linked[n.Content] = linked
	}
	n.Extras.Edit().Linked = t.linked[n.Content]
}

// unasked explains a document that the graph lacks.
func (t *Tree) unasked(ref model.Ref) (model.State, string) {
	switch {
	case !t.Done && t.Retrying[ref.URL]:
		return model.Pending, "trying again"
	case !t.Done:
		return model.Pending, "fetching"
	case t.Ended.Interrupted:
		return model.Skipped, "interrupted"
	}
	return model.Skipped, overTheLimit
}
