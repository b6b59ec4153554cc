package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/secret"
)

// fillIn puts into a hint or an edit what its document's bytes do not tell, where that is known.
func (out *Findings) fillIn(in *model.Document, words string) string {
	if strings.Contains(words, rules.YourDomain) {
		words = strings.ReplaceAll(words, rules.YourDomain, cmp.Or(out.tree.DomainOf(in), rules.YourDomain))
	}
	if in != nil && strings.Contains(words, rules.ThisOrigin) && address.IsWeb(in.Base) {
		words = strings.ReplaceAll(words, rules.ThisOrigin, address.Origin(in.Base))
	}
	return words
}

func hasBlanks(words string) bool {
	return strings.Contains(words, rules.YourDomain) || strings.Contains(words, rules.ThisOrigin)
}

// completeFix fills a finding's edits in, or drops them if they are not the publisher's to make or
// their text is not known.
func (out *Findings) completeFix(f *model.Finding) {
	if f.Fix == nil {
		return
	}
	if f.External || f.In == nil || f.In.Patcher == nil || f.In.Content.Kind == doc.KindHTML {
		f.Fix = nil
		return
	}
	if slices.ContainsFunc(f.Fix.Edits, func(e jsondoc.Edit) bool { return hasBlanks(e.Value) }) {
		f.Fix = &rules.Fix{Edits: slices.Clone(f.Fix.Edits)} // a guess, and so unsafe
		for i, e := range f.Fix.Edits {
			f.Fix.Edits[i].Value = out.fillIn(f.In, e.Value)
		}
	}
	unknown := func(e jsondoc.Edit) bool {
		return hasBlanks(e.Value) || out.tree.HasSecrets && secret.MayBeBlanked(e.Value)
	}
	if slices.ContainsFunc(f.Fix.Edits, unknown) {
		f.Fix = nil
	}
}
