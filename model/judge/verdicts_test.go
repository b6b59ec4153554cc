package judge_test

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/Agent-Card/ai-catalog-go/catalog"
	"github.com/Agent-Card/ai-catalog-go/validate"
	"pgregory.net/rapid"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

// revision is how a sound catalog is written under one revision.
type revision struct {
	name, version, typeMember, manifest, who, identity string
	verdict                                            int
}

const pears = "urn:air:orchard.example:pears"

// In the order of the columns of musts.txt.
var revisions = []revision{
	{"AI Catalog 1.0 of April 2026", "1.0", "mediaType", "trustManifest", "identity", pears, 0},
	{"AI Catalog 1.0", "1.0", "type", "trustManifest", "identity", "did:web:" + Domain, 0},
	{"AI Catalog 0.9", "0.9", "type", "trustManifests/0", "contributor", "did:web:" + Domain, 0},
	{"ARD 0.91", "1.0", "type", "trustManifest", "identity", "did:web:" + Domain, 1},
}

func (r revision) entry() JSON {
	return JSON{
		"identifier": pears, "displayName": "Pears", r.typeMember: "text/plain", "url": Home + "/pears.txt",
		"version": "1.0.0",
	}
}

func (r revision) sound() JSON {
	digest := "sha256:" + strings.Repeat("ab", 32)
	manifest := JSON{
		r.who: r.identity, "issuedAt": "2026-05-01T00:00:00Z",
		"subject":      JSON{"identifier": pears, "type": "text/plain", "version": "1.0.0", "digest": digest},
		"trustSchema":  JSON{"identifier": "urn:trust:orchard", "version": "1"},
		"attestations": []JSON{{"type": "audit", "uri": Home + "/audit.pdf", "mediaType": "application/pdf"}},
		"provenance":   []JSON{{"relation": "publishedFrom", "sourceId": Home + "/source"}},
	}
	entry := r.entry().Set(r.manifest, manifest)
	if r.version == "0.9" {
		entry = r.entry().Set("digest", digest, "trustManifests", []JSON{manifest})
	}
	return Catalog(entry).Set("specVersion", r.version)
}

// changed returns the sound catalog after changes in the notation of musts.txt.
func (r revision) changed(changes ...string) string {
	nested := JSON{
		"identifier": pears + ":all", "displayName": "All", r.typeMember: doc.TypeCatalog,
		"data": Catalog(r.entry()).Set("specVersion", r.version),
	}
	values := map[string]string{
		"TWIN": r.entry().String(), "NESTED": nested.String(),
		"SIG": `{"signer": "did:web:orchard.example", "profile": "did-web-v1", "issuedAt": "2026-05-01T00:00:00Z", ` +
			`"jws": "eyJhbGciOiJFUzI1NiJ9..c2ln"}`,
	}
	manifest := "/entries/0/" + r.manifest
	places := map[string]string{
		"entry": "/entries/0", "type": "/entries/0/" + r.typeMember, "manifest": manifest,
		"who": manifest + "/" + r.who,
	}
	root := decode(r.sound().String())
	for change := range strings.SplitSeq(strings.Join(changes, " ; "), " ; ") {
		pointer, value, _ := strings.Cut(change, " ")
		head, rest, _ := strings.Cut(pointer[1:], "/")
		path := strings.Split(strings.Trim(cmp.Or(places[head], head)+"/"+rest, "/"), "/")
		root = put(root, path, decode(cmp.Or(values[value], value)))
	}
	text, _ := json.MarshalIndent(root, "", " ")
	return string(text)
}

// decode returns nil for "-".
func decode(text string) (value any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil && text != "-" {
		panic(err)
	}
	return value
}

// put sets or, with a nil value, removes what is at a path. It leaves alone what has no such place.
func put(holder any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	switch h := holder.(type) {
	case map[string]any:
		h[path[0]] = put(h[path[0]], path[1:], value)
		if h[path[0]] == nil {
			delete(h, path[0])
		}
	case []any:
		i, _ := strconv.Atoi(path[0])
		h = append(h, nil)
		i = min(i, len(h)-1)
		h[i] = put(h[i], path[1:], value)
		return slices.DeleteFunc(h, func(element any) bool { return element == nil })
	}
	return holder
}

func (r revision) judge(t *testing.T, text string) model.Verdict {
	var o fetch.Options
	o.Offline = true
	return fetch.Check(t.Context(), fetch.TextTarget("catalog", strings.NewReader(text)), o).Verdicts[r.verdict]
}

type must struct{ breaks, change string }

func musts(t *testing.T) (all []must) {
	table, err := os.ReadFile("../../testdata/musts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if breaks, change, found := strings.Cut(strings.TrimSpace(line), "  "); found && line[0] != '#' {
			all = append(all, must{breaks, change})
		}
	}
	return all
}

// These changes leave nothing to tell the revision by.
var shapeless = regexp.MustCompile(`/(specVersion|entries|type) (-|\{\})`)

func TestEachMustBreaksItsOwnRevisions(t *testing.T) {
	for _, m := range musts(t) {
		for i, r := range revisions {
			verdict := r.judge(t, r.changed(m.change))
			switch m.breaks[i] {
			case '_':
			case '.':
				Equal(t, r.name+" after "+m.change+": "+verdict.Reasons[0], verdict.Result, model.Pass)
			default:
				Equal(t, r.name+" after "+m.change, verdict.Result, model.Fail)
				if !shapeless.MatchString(m.change) && !strings.HasPrefix(verdict.Reasons[0], r.name+", line ") {
					t.Errorf("after %s, the reason does not name %s: %s", m.change, r.name, verdict.Reasons[0])
				}
			}
		}
	}
}

// Where the official validator, which knows only the last form of "1.0", disagrees with the verdict.
var disagreements = map[string][]string{
	"It takes an absent list for an empty one; " +
		"every revision requires it.": {"/entries -", "/entries/1/data/entries -"},
	"It knows neither the first draft nor the first subjects, which had no identifier; both say 1.0 too.": {
		"/manifest/subject/identifier -", "/type - ; /entry/mediaType",
	},
	"It ignores the members of 0.9 that a pre-release had under 1.0, and refuses that one's signature object.": {
		"/entry/digest", "/entry/trustManifests", "/signature SIG",
	},
	"It ignores a host's manifest, which the earlier forms of 1.0 define.": {"/host/trustManifest"},
	"It only warns of an identity that is no URI, or of another domain.": {
		`/who "orchard.example"`, `/who "did:web:thief.example"`,
	},
	"It leaves the scheme of an attestation to whoever fetches it; " +
		"we do not wait.": {`/manifest/attestations/0/uri "http:`},
}

func explanation(change string) string {
	for why, changes := range disagreements {
		if slices.ContainsFunc(changes, func(known string) bool { return strings.Contains(" "+change, " "+known) }) {
			return why
		}
	}
	return ""
}

func peerAccepts(text string) bool {
	parsed, err := catalog.Parse([]byte(text))
	return err == nil && validate.Validate(parsed).IsValid
}

func TestTheOfficialValidatorAgrees(t *testing.T) {
	r := revisions[1]
	var agreed []string
	met := map[string]string{}
	for _, m := range musts(t) {
		switch text := r.changed(m.change); {
		case m.breaks[1] == '_':
		case peerAccepts(text) == (r.judge(t, text).Result == model.Pass):
			agreed = append(agreed, m.change)
		default:
			met[explanation(m.change)] = m.change
		}
	}
	Equal(t, "a change on which we disagree without a reason", met[""], "")
	Equal(t, "explanations that are needed", len(met), len(disagreements))
	agreed = slices.DeleteFunc(agreed, func(change string) bool { return explanation(change) != "" })
	rapid.Check(t, func(random *rapid.T) {
		text := r.changed(rapid.SliceOfN(rapid.SampledFrom(agreed), 2, 4).Draw(random, "changes")...)
		if verdict := r.judge(t, text); peerAccepts(text) != (verdict.Result == model.Pass) {
			random.Fatalf("ours is %v for\n%s", verdict, text)
		}
	})
}
