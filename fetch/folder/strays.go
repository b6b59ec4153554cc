package folder

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Names that make a file the likelier to be of interest, and so to be opened before the limit is reached.
var promising = regexp.MustCompile(`(?i)card|agent|mcp|skill|catalog|ard`)

// Strays returns the cards, skills and catalogs among the folder's files that a walk has not read.
func (f *Folder) Strays(g *model.Graph) []model.Stray {
	place := func(s *Searches) *[]model.Stray { return &s.Strays }
	return recall(f.Memory, place, func() []model.Stray { return f.findStrays(g) })
}

func (f *Folder) findStrays(g *model.Graph) (strays []model.Stray) {
	read := map[string]bool{}
	for _, d := range g.Documents {
		read[d.Path] = true
	}
	var first, rest []string
	for _, name := range f.Files() {
		switch {
		case !mayBeStray(name) || read[f.Path(name)]:
		case promising.MatchString(name):
			first = append(first, name)
		default:
			rest = append(rest, name)
		}
	}
	names := slices.Concat(first, rest)
	for _, name := range names[:min(len(names), limits.Strays)] {
		if stray, is := f.readStray(name); is {
			strays = append(strays, stray)
		}
	}
	return strays
}

func mayBeStray(name string) bool {
	hidden := strings.Contains("/"+strings.ReplaceAll(name, ".well-known/", ""), "/.")
	return !hidden &&
		(path.Ext(name) == ".json" || doc.KindNamed(name) == doc.KindSkill || path.Base(name) == "server-card")
}

func (f *Folder) readStray(name string) (stray model.Stray, is bool) {
	file, shown, err := f.Open(URL(name))
	if err != nil {
		return stray, false
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > limits.StrayBytes {
		return stray, false
	}
	raw, _ := io.ReadAll(file)
	c, _ := doc.Read(raw, true)
	stray = model.Stray{
		Path: shown, URLPath: address.Path(URL(name)), Kind: c.Kind, Name: c.Name,
		Sum: trust.Sum(raw, trust.SHA256).Of(trust.SHA256),
	}
	return stray, !c.Doubtful && (c.Kind.IsCore() || c.Kind == doc.KindSkill)
}
