package check_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// fixOf returns the text that the fix of the first finding with a label makes, or "" if it has no fix.
func fixOf(t *testing.T, r *model.Report, label string) string {
	t.Helper()
	for _, f := range r.Findings {
		if f.Label != label {
			continue
		}
		if changes := f.Changes(); changes != nil {
			return string(jsondoc.Patched(changes[0].In.Patcher.Text(), changes[0].Spans))
		}
		return ""
	}
	t.Fatalf("nothing is labelled %q in:\n%s", label, Describe(r))
	return ""
}

func TestWhatIsLeftToAPerson(t *testing.T) {
	const skillType, matter = "application/agent-skills+md", "---\nname: graft\ndescription: Joins.\n---\n"
	agent := func(members ...any) string { return AgentCard().Set(members...).String() }
	at := func(url string) string { return agent("supportedInterfaces", nil, "url", url) }
	quoted := func(data string) string {
		return Catalog(Inline("a", doc.TypeAgentCard, nil).Set("data", data)).String()
	}
	index := func(item any) string { return JSON{"$schema": "a", "skills": []any{item}}.String() }
	blanks := strings.NewReplacer(" ", "", "\n", "")
	for _, c := range []struct{ mediaType, body, label, makes string }{
		{doc.TypeAgentCard, at("a2a/pruner"), "invalid url", `"` + Home + `/a2a/pruner"`},
		{doc.TypeAgentCard, at("pruner"), "invalid url", ""},
		{doc.TypeAgentCard, at("pruner:8080/a2a"), "invalid url", ""},
		{doc.TypeAgentCard, agent("skills", JSON{"id": "a"}), "invalid skills", `"skills":[{"id":"a"}]`},
		{doc.TypeAgentCard, agent("skills", JSON{"a": JSON{"id": "a"}}), "invalid skills", ""},
		{doc.TypeCatalog, quoted(`{"name": "a"}`), "is not an A2A agent card", `"data":{"name"`},
		{doc.TypeCatalog, quoted(`{"name": a}`), "is not an A2A agent card", ""},
		{skillType, "```md\n" + matter + "```\n", "no front matter", matter},
		{skillType, "```md\n" + matter + "```\nMore.\n", "no front matter", ""},
		{skillType, "---\ntitle: graft\ndescription: Joins.\n---\n", "skill has no name", matter},
		{skillType, "---\n{title: graft, description: 'title: a'}\n---\n", "skill has no name", ""},
		{"application/agent-skills+json", index(JSON{"name": "a", "url": "a.zip", "type": "zip"}),
			"a: incomplete item", `"type":"archive"`},
		{"application/agent-skills+json", index("a"), "a: incomplete item", ""},
	} {
		s := NewSite(t)
		s.Put(Home+"/a", c.mediaType, c.body)
		s.List(Entry("a", c.mediaType, Home+"/a"))
		got := fixOf(t, s.Check(), c.label)
		if !strings.Contains(blanks.Replace(got), blanks.Replace(c.makes)) || c.makes == "" && got != "" {
			t.Errorf("the fix makes of %s\n%s\nand not %q", c.body, got, c.makes)
		}
	}
}

func TestASignedHostIsLeftAlone(t *testing.T) {
	plain := JSON{"identity": "did:web:" + Domain}
	signed := plain.Set("signature", "a..b")
	for _, c := range []struct {
		member   string
		manifest any
		fixed    bool
	}{
		{"trustManifest", plain, true},
		{"trustManifest", signed, false},
		{"trustManifests", []JSON{plain, signed}, false},
	} {
		s := NewSite(t)
		s.Put(CatalogURL, doc.TypeCatalog, Catalog(Inline("a", "application/json", JSON{"a": 1}).Set("tags", "pear")).
			Set("host", JSON{"displayName": 7, c.member: c.manifest}).String())
		r := s.Check()
		Equal(t, fmt.Sprint("the host is fixed beside ", c.manifest), fixOf(t, r, "wrong displayName") != "", c.fixed)
		Equal(t, "an entry is fixed", fixOf(t, r, "wrong tags") != "", true)
	}
}

func TestSlipsInASignedFileAreMendedTogether(t *testing.T) {
	sound := ServerCard().String()
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(sound)))
	manifest := JSON{"identity": "did:web:" + Domain, "signature": "a..b", "subject": JSON{"digest": digest}}
	slips := "\ufeff" + strings.TrimSuffix(sound, "}") + ",}"
	for body, want := range map[string]string{slips: sound, slips + " ": ""} {
		s := NewSite(t)
		s.Put(Home+"/a", doc.TypeServerCard, body)
		s.List(Entry("a", doc.TypeServerCard, Home+"/a").Set("trustManifest", manifest))
		Equal(t, fmt.Sprintf("the fix of %q", body), fixOf(t, s.Check(), "invalid JSON"), want)
	}
}

func TestACatalogMayPinItself(t *testing.T) {
	s := NewSite(t)
	s.List(Entry("a", doc.TypeCatalog, CatalogURL).Set("digest", "sha256:"+strings.Repeat("0", 64), "tags", "pear"))
	Equal(t, "it is fixed", strings.Contains(fixOf(t, s.Check(), "wrong tags"), `"tags": [`), true)
}
