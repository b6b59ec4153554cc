package check

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/tree"
)

// foldTwins moves the findings of a twin to the nodes that are shown.
// One that both have stands once, at its worse severity.
func foldTwins(t *tree.Tree, all []Placed) []Placed {
	if len(t.Visible) == len(t.Nodes) {
		return all
	}
	var kept, hidden []Placed
	onNode := map[*model.Node][]*model.Finding{}
	for _, f := range all {
		switch {
		case t.Shown(f.On) == f.On:
			kept = append(kept, f)
			onNode[f.On] = append(onNode[f.On], f.Finding)
		case f.On == f.Node:
			hidden = append(hidden, f)
		}
	}
	for len(hidden) > 0 {
		run := 1
		for run < len(hidden) && hidden[run].On == hidden[0].On {
			run++
		}
		shown := t.Shown(hidden[0].On)
		kept = append(kept, foldInto(shown, onNode[shown], hidden[:run])...)
		hidden = hidden[run:]
	}
	return kept
}

func twinKey(f *model.Finding) model.Fingerprint {
	key := f.Fingerprint()
	if f.Variant == doc.NoName { // its rule depends on the specification
		key.Rule = ""
	}
	return key
}

// foldInto returns those of a hidden node's findings that the shown node does not have.
func foldInto(shown *model.Node, own []*model.Finding, hidden []Placed) (added []Placed) {
	alike := map[model.Fingerprint][]*model.Finding{}
	for _, f := range own {
		key := twinKey(f)
		alike[key] = append(alike[key], f)
	}
	for _, f := range hidden {
		f.Node, f.On = shown, shown
		key := twinKey(f.Finding)
		same := alike[key]
		if len(same) == 0 {
			added = append(added, f)
			continue
		}
		alike[key] = same[1:]
		if f.Severity > same[0].Severity {
			*same[0], *f.Finding = *f.Finding, *same[0]
		}
		last := same[0]
		for last.Twin != nil {
			last = last.Twin
		}
		last.Twin = f.Finding
	}
	return added
}
