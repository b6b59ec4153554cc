// Package baseline holds the findings that a publisher has accepted, so that only new ones count.
package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// version counts the changes to the format, and to what goes into a fingerprint.
const version = 1

// file is the stored format.
type file struct {
	Format   string  `json:"format"`
	Version  int     `json:"version"`
	Findings []known `json:"findings"`
}

const format = "cardwalk-baseline"

// known is a finding that has been accepted. Its fingerprint is only there to be searched for.
type known struct {
	Site        string `json:"site,omitzero"` // "" is any
	Path        string `json:"path"`
	Rule        string `json:"rule"`
	Variant     string `json:"variant,omitzero"`
	Member      string `json:"member"`
	Severity    string `json:"severity"`
	Count       int    `json:"count,omitzero"` // if more than one
	Fingerprint string `json:"fingerprint"`
}

func (k known) fingerprint() model.Fingerprint {
	return model.Fingerprint{Rule: k.Rule, Variant: k.Variant, Path: k.Path, Member: k.Member}
}

// Baseline is a set of accepted findings. Its zero value has none.
type Baseline struct{ findings []known }

// Read reads a baseline. Its error is a clause about the file.
func Read(raw []byte) (*Baseline, error) {
	raw, _ = jsondoc.Decode(raw)
	tree, syntax := jsondoc.Parse(raw)
	if syntax != nil {
		return nil, fmt.Errorf("it is not valid JSON: line %d has %s", syntax.At.Line, syntax.Cause)
	}
	var f file
	switch root := tree.Root(); {
	case root.Get("format").Text() != format:
		return nil, errors.New("it is no baseline of cardwalk's")
	case root.Get("version").Scalar() != strconv.Itoa(version):
		return nil, fmt.Errorf("it is a baseline of version %s, and this cardwalk reads version %d; use a newer one",
			root.Get("version").Scalar(), version)
	case json.Unmarshal(raw, &f) != nil:
		return nil, errors.New(`its "findings" are not as cardwalk wrote them`)
	}
	return &Baseline{f.Findings}, nil
}

// Bytes returns the file, with a finding on each line, in an order that no change to a catalog's layout alters.
func (b *Baseline) Bytes() []byte {
	order := func(k known) []string { return []string{k.Site, k.Path, k.Rule, k.Variant, k.Member, k.Severity} }
	slices.SortFunc(b.findings, func(x, y known) int { return slices.Compare(order(x), order(y)) })
	out := fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"findings\": [", format, version)
	for i, k := range b.findings {
		// strings always encode
		line, _ := json.Marshal(k, jsontext.AllowInvalidUTF8(true), jsontext.SpaceAfterColon(true),
			jsontext.SpaceAfterComma(true))
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, "\n    "...), text.EscapeJSON(line)...)
	}
	return append(out, "\n  ]\n}\n"...)
}

// Len returns how many findings are accepted.
func (b *Baseline) Len() (count int) {
	for _, k := range b.findings {
		count += max(1, k.Count)
	}
	return count
}

func siteOf(s model.Site) string { return strings.TrimSpace(s.Target) }

// Update puts the findings of some reports in place of what was known of their targets. What is known of others stays,
// as does what is known of documents that could not be seen.
// A baseline of one target names none, and so serves for a folder and for the site that it becomes.
func (b *Baseline) Update(reports []*model.Report) {
	named := len(reports) > 1 || slices.ContainsFunc(b.findings, func(k known) bool { return k.Site != "" })
	counts, seen := map[known]int{}, map[string]bool{}
	for _, r := range reports {
		if seen[siteOf(r.Site)] {
			continue
		}
		seen[siteOf(r.Site)] = true
		for _, f := range r.Findings {
			m := f.Fingerprint()
			k := known{
				Path: m.Path, Rule: m.Rule, Variant: m.Variant, Member: m.Member, Severity: f.Severity.String(),
				Fingerprint: m.Hash(),
			}
			if named {
				k.Site = siteOf(r.Site)
			}
			counts[k]++
		}
	}
	for _, r := range reports {
		hidden := unseenIn(r)
		b.findings = slices.DeleteFunc(b.findings, func(k known) bool {
			k.Count = 0
			return (k.Site == "" || k.Site == siteOf(r.Site)) &&
				(counts[k] > 0 || named && k.Site == "" || !hidden.covers(k.Path))
		})
	}
	for k, count := range counts {
		if count > 1 {
			k.Count = count
		}
		b.findings = append(b.findings, k)
	}
}

// Allowance is what is left of a baseline as one report's findings are held against it.
type Allowance map[allowed]int

type allowed struct {
	model.Fingerprint
	severity string
}

// For returns what is accepted at a site. b may be nil.
func (b *Baseline) For(site model.Site) Allowance {
	if b == nil {
		return nil
	}
	a := Allowance{}
	for _, k := range b.findings {
		if k.Site == "" || k.Site == siteOf(site) {
			a[allowed{k.fingerprint(), k.Severity}] += max(1, k.Count)
		}
	}
	return a
}

// Take reports whether a finding is accepted, and uses its allowance up. One that has become worse is not.
func (a Allowance) Take(f *model.Finding) bool {
	if len(a) == 0 {
		return false
	}
	fingerprint := f.Fingerprint()
	for severity := f.Severity; severity <= rules.Error; severity++ {
		if key := (allowed{fingerprint, severity.String()}); a[key] > 0 {
			a[key]--
			return true
		}
	}
	return false
}

// Left returns how many accepted findings have not occurred in a report, where they could have.
func (a Allowance) Left(r *model.Report) (count int) {
	if len(a) == 0 {
		return 0
	}
	hidden := unseenIn(r)
	for k, n := range a {
		if !hidden.covers(k.Path) {
			count += n
		}
	}
	return count
}

// unseen is the paths of the nodes whose documents may be there, and were not read.
type unseen map[string]bool

func unseenIn(r *model.Report) unseen {
	paths := unseen{}
	for _, n := range r.Nodes {
		if n.Document != nil && (n.State == model.Unverified || n.State == model.Skipped) {
			paths[n.Path()] = true
		}
	}
	return paths
}

func (u unseen) covers(path string) bool {
	for len(u) > 0 && !u[path] && strings.Contains(path, " ") {
		path = path[:strings.LastIndexByte(path, ' ')]
	}
	return u[path]
}
