package fetch_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/compose"
	"github.com/cardwalk/cardwalk/fetch/draft"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

const catalogFile = ".well-known/ai-catalog.json"

// fixed fixes a folder, and returns the result with a function that reads its files.
func fixed(t testing.TB, unsafe bool, dir string) (fetch.Fixed, func(name string) string) {
	o := fetch.Options{}
	o.Offline, o.Timeout = true, time.Minute
	result := fetch.Fix(t.Context(), fetch.ParseTarget(dir), o, fetch.Fixes(unsafe))
	for _, f := range result.Drafts.Files {
		Equal(t, "the spans of "+f.Name, string(jsondoc.Patched(f.Before, f.Spans())), string(f.After))
	}
	result.Drafts.Write()
	return result, func(name string) string {
		raw, _ := os.ReadFile(filepath.Join(dir, name))
		return string(raw)
	}
}

func soundCatalog(t *rapid.T) string {
	var entries []string
	for i := range rapid.IntRange(1, 4).Draw(t, "entries") {
		entries = append(entries, fmt.Sprintf(`{"identifier":"urn:air:orchard.example:e%d","displayName":"Caf\u00e9 `+
			`%[1]d","type":%q,"url":"%s/card.json",`+
			`"version":"3.1.0","tags":["pear","fig"],"updatedAt":"2026-05-01T00:00:00Z","x-size":1.50}`, i,
			doc.TypeServerCard, Home))
	}
	written := `{"specVersion":"1.0","host":{"displayName":"Orchard","identifier":"orchard.example"},"entries":[` +
		strings.Join(entries, ",") + `]}`
	indent := rapid.SampledFrom([]string{"", "  ", "\t", "    "}).Draw(t, "indent")
	if indent == "" {
		return written
	}
	var laidOut bytes.Buffer
	_ = json.Indent(&laidOut, []byte(written), "", indent)
	written = regexp.MustCompile(`\[\s+"pear",\s+"fig"\s+\]`).ReplaceAllString(laidOut.String(), `["pear", "fig"]`)
	return strings.ReplaceAll(written+"\n", "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
}

var spoilers = []struct {
	pattern, with string
	safe          bool
}{
	{`"type"`, `"mediaType"`, true},
	{`"displayName"`, `"displayname"`, true},
	{`"url"`, `"href"`, true},
	{`server-card\+json`, `server+json`, true},
	{`https://orchard.example/card`, `/card`, true},
	{`\["pear", ?"fig"\]`, `"pear, fig"`, true},
	{`T00:00:00Z`, ``, true},
	{`1\.50`, `1.50,`, true},
	{`"version"`, `“version”`, true},
	{`"specVersion": ?"1.0",\s*`, ``, true},
	{`^`, "\ufeff", true},
	{`urn:air:`, `urn:ai:`, false},
	{`urn:air:orchard.example:`, ``, false},
	{`"3.1.0"`, `"2.0.0"`, false},
	{`"updatedAt"`, `/* ripe */ "updatedAt"`, false},
	{`application/mcp-server-card\+json`, `application/json`, false},
}

func TestFixBringsBackASoundCatalog(t *testing.T) {
	identifiers := regexp.MustCompile(`"identifier": ?"[^"]*"`)
	rapid.Check(t, func(r *rapid.T) {
		sound := soundCatalog(r)
		spoiled, onlySafe := sound, true
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(spoilers)-1), 1, 7, rapid.ID).
			Draw(r, "spoilers") {
			pattern := regexp.MustCompile(spoilers[i].pattern)
			if found := pattern.FindAllStringIndex(spoiled, -1); found != nil {
				at := rapid.SampledFrom(found).Draw(r, "where")
				spoiled, onlySafe = spoiled[:at[0]]+spoilers[i].with+spoiled[at[1]:], onlySafe && spoilers[i].safe
			}
		}
		dir := Files(t, catalogFile, spoiled, ".well-known/ard.json", spoiled, "card.json", ServerCard().String())
		_, read := fixed(t, false, dir)
		safely := read(catalogFile)
		if !slices.Equal(identifiers.FindAllString(safely, -1), identifiers.FindAllString(spoiled, -1)) ||
			strings.Contains(safely, "ripe") != strings.Contains(spoiled, "ripe") || onlySafe && safely != sound {
			r.Fatalf("the safe fixes make\n%s\nof\n%s", safely, spoiled)
		}
		result, _ := fixed(t, true, dir)
		if read(catalogFile) != sound || read(".well-known/ard.json") != sound || result.Counts.Problems() > 0 {
			r.Fatalf("all fixes make\n%s\nof\n%s\n%s", read(catalogFile), spoiled, Describe(result.Report))
		}
		if again, _ := fixed(t, true, dir); len(again.Made) > 0 {
			r.Fatal("a second run found more to do")
		}
	})
}

func TestFixBreaksNoSignatureAndNoDigest(t *testing.T) {
	sound := ServerCard().String()
	slip := strings.Replace(sound, "streamable-http", "streamable_http", 1)
	signed := func(name, body string) JSON {
		manifest := JSON{
			"identity": "did:web:orchard.example", "signature": "a..b", "subject": JSON{"digest": digestOf(body)},
		}
		return Entry(name, doc.TypeServerCard, Home+"/"+name+".json").
			Set("trustManifest", manifest, "tags", "as, signed")
	}
	agent := AgentCard().Set("version", 1, "signatures", []JSON{{"protected": "a", "signature": "b"}}).String()
	catalog := Catalog(signed("restored", sound), signed("kept", slip+" "),
		Entry("hashed", doc.TypeServerCard, Home+"/hashed.json").Set("digest", digestOf(slip)),
		Entry("agent", a2aType, Home+"/agent.json")).String()
	dir := Files(t, catalogFile, catalog, "restored.json", "\ufeff"+sound, "kept.json", slip+" ", "hashed.json", slip,
		"agent.json", agent)
	_, read := fixed(t, false, dir)
	Equal(t, "the signed bytes", read("restored.json"), sound)
	Equal(t, "a card with a digest, safely", read("hashed.json"), slip)
	fixed(t, true, dir)
	Equal(t, "a signed card", read("kept.json")+read("agent.json"), slip+" "+agent)
	Equal(t, "a card with a digest", read("hashed.json"), sound)
	Equal(t, "the catalog", read(catalogFile), strings.Replace(catalog, digestOf(slip), digestOf(sound), 1))
}

func TestFixLosesNothing(t *testing.T) {
	old := Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear")).String()
	o := fetch.Options{Header: http.Header{"X-Key": {"Zq9secret"}}}
	o.Offline, o.Timeout = true, time.Minute

	dir := Files(t, catalogFile, old)
	result := fetch.Fix(t.Context(), fetch.ParseTarget(dir), o, fetch.Fixes(false))
	Write(t, filepath.Join(dir, catalogFile), old+" ")
	Equal(t, "written over someone's change", result.Drafts.Write(), false)

	hopeless := strings.Replace(old, `",`, `"`, 1) + "}"
	_, read := fixed(t, true, Files(t, catalogFile, hopeless))
	Equal(t, "a file that stays broken", read(catalogFile), hopeless)

	secretive := Catalog(Entry("a", "text/plain", "/a.txt?key=Zq9secret").
		Set("description", "Zq9secret", "tags", "x")).String()
	dir = Files(t, "real.json", secretive, "a.txt", "a", ".well-known/other", "")
	Equal(t, "linking", os.Symlink("../real.json", filepath.Join(dir, catalogFile)), nil)
	fetch.Fix(t.Context(), fetch.ParseTarget(dir), o, fetch.Fixes(false)).Drafts.Write()
	kept, _ := os.ReadFile(filepath.Join(dir, "real.json"))
	Equal(t, "through the link, with its secrets", string(kept), strings.Replace(secretive, `"x"`, `["x"]`, 1))
}

func TestFixAsksForNoRemoteDocumentTwice(t *testing.T) {
	s := NewSite(t)
	s.Put("https://stranger.example/list.json", doc.TypeCatalog,
		Catalog(Inline("theirs", doc.TypeServerCard, ServerCard()).Set("tags", "a")).String())
	s.List(s.Card("a").Set("type", nil, "mediaType", "mcp"),
		Entry("other", doc.TypeCatalog, "https://stranger.example/list.json"))
	result := fetch.Fix(t.Context(), fetch.ParseTarget(s.Target), s.Start(), fetch.Fixes(true))
	Equal(t, "the files of the patch", len(result.Drafts.Files), 1)
	Equal(t, "its problems", result.Counts.Errors+result.Counts.Warnings, 0)
	Equal(t, "requests", fmt.Sprint(len(s.Requests(CatalogURL)), len(s.Requests(At("a")))), "1 1")
}

func TestAHomeMadeCatalogKeepsEveryWord(t *testing.T) {
	for name, c := range map[string]struct {
		written string
		entries int
	}{
		"resources": {
			`{"name": "Orchard", "resources": [{"title": "Harvest", "href": "https://orchard.example/card.json", ` +
				`"type": "server", "price": 3}]}`, 1,
		},
		"a map": {
			`{"url": "https://orchard.example", "services": {"harvest": {"name": "Harvest", "endpoint": ` +
				`"/card.json"}, "guide": "/llms.txt"}, "mood": ["calm"]}`, 2,
		},
		"tools": {
			`{"name": "Orchard", "website": "https://orchard.example", "tools": [{"name": "pick", "description": ` +
				`"Picks.", "input": {"row": "string"}}]}`, 1,
		},
		"JSON-LD": {
			`{"@context": "https://schema.org", "@type": "ItemList", "itemListElement": [{"position": 1, "item": ` +
				`{"name": "Home", "url": "https://orchard.example/"}}]}`, 1,
		},
		"a list": {`[{"id": "h", "url": "https://orchard.example/card.json", "keywords": "pear, fig"}]`, 1},
	} {
		result, read := fixed(t, true, Files(t, catalogFile, c.written, "card.json", ServerCard().String(), "llms.txt",
			"# Orchard", "index.html", Page))
		Equal(t, name+": "+Describe(result.Report), fmt.Sprint(len(result.Nodes)-1, result.Counts.Problems()),
			fmt.Sprint(c.entries, 0))
		for v := range doc.ParseRaw([]byte(c.written)).All() {
			for word := range strings.SplitSeq(v.Scalar(), ", ") {
				Equal(t, name+" keeps "+word, strings.Contains(read(catalogFile), word), true)
			}
		}
	}
}

func TestFixOfSkills(t *testing.T) {
	skill := "---\ntitle: Graft It\ndescription: Use it: to join trees.\n---\n# Graft\n"
	index := `{"skills": [{"path": "graft/SKILL.md"}]}`
	result, read := fixed(t, true, Files(t, ".well-known/agent-skills/index.json", strings.Replace(index, "}]",
		`, "digest": ""}]`, 1), ".well-known/agent-skills/graft/SKILL.md", "```md\n"+skill+"```\n",
		catalogFile, Catalog(Entry("skills", "application/agent-skills+json",
			Home+"/.well-known/agent-skills/index.json")).String()))
	Equal(t, "the skill", read(".well-known/agent-skills/graft/SKILL.md"),
		"---\nname: graft-it\ndescription: \"Use it: to join trees.\"\n---\n# Graft\n")
	Equal(t, Describe(result.Report), result.Counts.Problems(), 0)
}

func TestASafeFixGuessesNothing(t *testing.T) {
	entry := func(changes ...any) string {
		return Catalog(Entry("a", "text/plain", Home+"/a.txt").Set(changes...)).String()
	}
	sse := ServerCard().Set("remotes", []JSON{{"type": "http", "url": Home + "/sse"}})
	for name, catalog := range map[string]string{
		"who updated it":      entry("updatedBy", "the picker"),
		"a plural":            entry("versions", "1,2"),
		"a time with no zone": entry("updatedAt", "2025-01-02 23:30:00"),
		"the older transport": Catalog(Inline("a", doc.TypeServerCard, sse)).String(),
		"a wrapped value":     Catalog(Entry("a", "application/agent-skills+md", Home+"/moor/SKILL.md")).String(),
	} {
		skill := "---\nname: moor\ndescription: Moors. Use when: docking\n  or anchoring.\n---\n"
		_, read := fixed(t, false, Files(t, catalogFile, catalog, "a.txt", "a", "moor/SKILL.md", skill))
		Equal(t, name, read(catalogFile)+read("moor/SKILL.md"), catalog+skill)
	}
	_, read := fixed(t, false, Files(t, catalogFile, entry("url", "/a.txt#end"), "a.txt", "a"))
	Equal(t, "a fragment", read(catalogFile), entry("url", Home+"/a.txt#end"))
	_, read = fixed(t, false,
		Files(t, catalogFile, strings.Replace(entry("tags", "T"), `"T"`, `[“a” “b”]`, 1), "a.txt", "a"))
	Equal(t, "two values have become one", strings.Contains(read(catalogFile), `"a” “b"`), false)
}

func TestUpdateBreaksNothing(t *testing.T) {
	update := func(files ...string) (compose.Updated, error) {
		o := fetch.Options{}
		o.Offline, o.Timeout = true, time.Minute
		return compose.Update(t.Context(),
			fetch.ParseTarget(Files(t, append(files, "a.json", ServerCard().String())...)), o)
	}
	behind := Entry("a", mcpType, Home+"/a.json").Set("version", "0.1.0")
	nested := Catalog(behind).String()
	pinning := Entry("n", catalogType, Home+"/n.json").Set("trustManifest", JSON{
		"identity": "did:web:" + Domain, "subject": JSON{"type": catalogType, "digest": digestOf(nested)},
	})
	for name, files := range map[string][]string{
		"a pinned catalog": {catalogFile, Catalog(pinning).String(), "n.json", nested},
		"two releases":     {catalogFile, Catalog(behind, behind.Set("version", ServerCard()["version"])).String()},
	} {
		updated, err := update(files...)
		Equal(t, name, err, nil)
		Equal(t, name+":\n"+Describe(updated.Report), updated.Counts.Errors, 0)
	}
	_, err := update(catalogFile, Catalog(behind.Set("url", nil, "href", Home+"/a.json")).String())
	Equal(t, "an entry that cannot be read is listed again", err != nil, true)
}

func TestFixRespectsModesAndUndoesAllOrNothing(t *testing.T) {
	old := Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear")).String()
	dir := Files(t, catalogFile, old)
	Equal(t, "protecting", os.Chmod(filepath.Join(dir, catalogFile), 0o444), nil)
	_, read := fixed(t, false, dir)
	Equal(t, "a read-only file", read(catalogFile), old)

	const twin = ".well-known/ard.json"
	dir = Files(t, catalogFile, old, twin, old)
	Equal(t, "narrowing", os.Chmod(filepath.Join(dir, catalogFile), 0o640), nil)
	result, read := fixed(t, false, dir)
	info, _ := os.Stat(filepath.Join(dir, catalogFile))
	Equal(t, "its mode", info.Mode().Perm(), 0o640)
	Write(t, filepath.Join(dir, twin), read(twin)+" ")
	Equal(t, "undone", result.Drafts.Undo() == nil || read(catalogFile) == old, false)
}

func TestUndoRestoresFilesAndRemovesNewOnes(t *testing.T) {
	old := Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear")).String()
	dir := Files(t, catalogFile, old)
	result, read := fixed(t, true, dir)
	files := func() int { return len(must(os.ReadDir(filepath.Join(dir, ".well-known")))) }
	Equal(t, "it is fixed and copied", read(catalogFile) != old && files() == 2, true)
	Equal(t, "undoing", result.Drafts.Undo(), nil)
	Equal(t, "the catalog", read(catalogFile), old)
	Equal(t, "files", files(), 1)
}

func TestFixWritesNothingOverAnothersChange(t *testing.T) {
	old := Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear")).String()
	dir := Files(t, catalogFile, old)
	path, target, o := filepath.Join(dir, catalogFile), fetch.ParseTarget(dir), fetch.Options{}
	o.Offline, o.Timeout = true, time.Minute
	report, drafts := fetch.Check(t.Context(), target, o), &draft.Set{}
	result := fetch.Fix(t.Context(), target, o, fetch.Fixes(false))
	Write(t, path, " "+old)
	Equal(t, "fixes of what was read before", len(drafts.Apply(report, report.Findings)), 0)
	Equal(t, "why", fmt.Sprint(drafts.Files[0].Problem), "it has changed since it was read")
	Equal(t, "writing what was drafted before", result.Drafts.Write(), false)
	Equal(t, "the file", string(must(os.ReadFile(path))), " "+old)
}

func TestFixesOfAFileWithAByteOrderMark(t *testing.T) {
	sound := Catalog(Inline("a", doc.TypeServerCard, ServerCard())).String()
	slip := strings.Replace(sound, "displayName", "displayname", 1)
	wide := "\xff\xfe" + strings.Join(strings.Split(slip, ""), "\x00") + "\x00"
	for _, c := range []struct {
		name, before, after string
		unmarks             bool
	}{
		{"UTF-8, with its mark", "\ufeff" + slip, "\ufeff" + sound, false},
		{"UTF-16, with its mark", wide, wide, false},
		{"UTF-16", wide, sound, true},
	} {
		dir, o, drafts := Files(t, catalogFile, c.before), fetch.Options{}, &draft.Set{}
		o.Offline, o.Timeout = true, time.Minute
		report := fetch.Check(t.Context(), fetch.ParseTarget(dir), o)
		drafts.Apply(report, slices.DeleteFunc(report.Findings, func(f *model.Finding) bool {
			return f.Rule == rules.ByteOrderMark && !c.unmarks
		}))
		drafts.Write()
		Equal(t, c.name, string(must(os.ReadFile(filepath.Join(dir, catalogFile)))), c.after)
	}
}
