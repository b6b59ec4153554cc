package check_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

var editHint = regexp.MustCompile(`(?:^|[.:] )(?i:(Write) |(Set|Rename) ("[^"]+") to |(Remove) )(["{\[\dtf].*)`)

// follow does to a text what a finding's hint says, to the letter. It returns nil if the hint spells out no edit.
func follow(f *model.Finding, text []byte) []byte {
	words := editHint.FindStringSubmatch(f.Hint)
	tree, _ := jsondoc.ParseLoosely(text)
	var value json.RawMessage
	if words == nil || tree == nil ||
		json.NewDecoder(strings.NewReader(strings.TrimSuffix(words[5], "."))).Decode(&value) != nil {
		return nil
	}
	var at jsondoc.Value
	for v := range tree.Root().All() {
		if v.Pointer() == f.At.Pointer {
			at = v
		}
	}
	replace := func(from, to int, with string) []byte { return slices.Concat(text[:from], []byte(with), text[to:]) }
	verb, quoted := strings.ToLower(words[1]+words[2]+words[4]), words[3]
	if verb == "remove" {
		quoted = string(value)
	}
	name, object := strings.Trim(quoted, `"`), at
	if at.Name() == name || !at.Is(jsondoc.Object) {
		object = at.Parent()
	}
	member := object.Get(name)
	nameAt := strings.LastIndex(string(text[:member.Position().Offset]), quoted)
	switch {
	case verb == "write":
		return replace(at.Position().Offset, at.End(), string(value))
	case verb == "rename":
		return replace(nameAt, nameAt+len(quoted), string(value))
	case verb == "remove":
		return replace(strings.LastIndexByte(string(text[:nameAt]), ','), member.End(), "")
	case member.Raw() != nil:
		return replace(member.Position().Offset, member.End(), string(value))
	case object.Empty():
		return replace(object.End()-1, object.End()-1, quoted+": "+string(value))
	}
	return replace(object.End()-1, object.End()-1, ", "+quoted+": "+string(value))
}

func count(r *model.Report, like *model.Finding) (n int) {
	for _, f := range r.Findings {
		if f.Rule == like.Rule && f.Variant == like.Variant {
			n++
		}
	}
	return n
}

func TestEachHintMendsItsFaultAndBreaksNothing(t *testing.T) {
	followed := map[*rules.Rule]bool{}
	eachFixture(t, func(t *testing.T, site fixture) {
		before := site.check(t)
		for _, f := range before.Findings {
			i := slices.IndexFunc(site.Files, func(file txtar.File) bool { return location(file) == f.Document })
			if i < 0 || site.setting("hints") == "no" {
				continue
			}
			mended := fixture{site.path, &txtar.Archive{Comment: site.Comment, Files: slices.Clone(site.Files)}}
			mended.Files[i].Data = follow(f, site.Files[i].Data)
			if mended.Files[i].Data == nil {
				continue
			}
			followed[f.Rule] = true
			after := mended.check(t)
			if _, added := model.ProblemsOf(after).Since(model.ProblemsOf(before)); added > 0 ||
				count(after, f) >= count(before, f) {
				t.Errorf("after %q at %s, %d problems are new, and %d of %d like it are left:\n%s",
					f.Hint, f.At.Pointer, added, count(after, f), count(before, f), Describe(after))
			}
		}
	})
	for _, rule := range []*rules.Rule{
		rules.MissingField, rules.MisspeltMember, rules.MissingSpecVersion, rules.MissingHost, rules.MissingDisplayName,
		rules.URLOrData, rules.WrongValue, rules.IdentifierFormat, rules.OutdatedSpelling, rules.UnknownType,
		rules.ContentMismatch, rules.InvalidSkill, rules.DigestMismatch, rules.InvalidCard,
		rules.RelativeURL, rules.Placeholder, rules.UnresolvedIdentity, rules.MissingFile, rules.RepositoryPage,
	} {
		Equal(t, "a hint of "+rule.ID+" was followed", followed[rule], true)
	}
}

func TestEachFixDoesWhatItsHintSays(t *testing.T) {
	made := 0
	eachFixture(t, func(t *testing.T, site fixture) {
		before := site.check(t)
		for _, f := range before.Findings {
			changes := f.Changes()
			if changes == nil || changes[0].CopyTo != "" {
				continue
			}
			written := changes[0].In.Patcher.Text()
			patched := jsondoc.Patched(written, changes[0].Spans)
			if byHand := follow(f, written); byHand != nil && len(f.Fix.Edits) == 1 {
				made++
				got, _ := doc.ParseRaw(patched).Canonical(nil)
				want, _ := doc.ParseRaw(byHand).Canonical(nil)
				Equal(t, f.Hint, string(got), string(want))
			}
		}
	})
	Equal(t, "enough were made", made > 50, true)
}
