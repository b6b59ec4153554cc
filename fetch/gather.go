package fetch

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

var (
	// Where sites keep what discovery does not ask for.
	customaryPaths = []string{"/.well-known/skills/index.json", "/openapi.json", "/openapi.yaml", "/llms.txt"}

	describingExtensions = []string{".json", ".yaml", ".yml", ".zip", ".gz"}
	describingNames      = []string{"SKILL.md", "llms.txt", "api-catalog", "server-card"}
)

// Gathered is a document that a site or folder holds.
type Gathered struct {
	Path     string // below the target, escaped as in a URL
	Document *model.Document
	Content  *doc.Content // nil if it was not obtained
}

// Gather reads whatever a catalog might list: a folder's files, or a site's well-known paths.
func Gather(ctx context.Context, t Target, o Options) []Gathered {
	s := openAlone(ctx, t, o, siteTerms{})
	defer s.close()
	s.loader.Begin(&model.Graph{})
	var all []Gathered
	for _, path := range s.pathsToGather() {
		all = append(all, Gathered{Path: path})
	}
	waiting := len(all)
	for i := range all {
		g := &all[i]
		kind := doc.KindAt("/" + g.Path)
		want := model.Want{Type: doc.MediaType(kind.MediaType()), Bytes: limits.DocumentBytes}
		s.loader.Load(o.typed(t.Prefix()+g.Path), want, func(d *model.Document) {
			waiting--
			g.Document, g.Content = d, d.Read(kind)
		})
	}
	for waiting > 0 && ctx.Err() == nil {
		s.loader.Send()
		select {
		case <-s.loader.Arrived():
			s.loader.Deliver()
		case <-ctx.Done():
		}
	}
	return all
}

func mayDescribe(name string) bool {
	return slices.Contains(describingExtensions, path.Ext(name)) || slices.Contains(describingNames, path.Base(name))
}

func (s *site) pathsToGather() (paths []string) {
	if s.target.Form == model.Folder {
		for _, name := range s.folder().Files() {
			if mayDescribe(name) {
				paths = append(paths, strings.TrimPrefix(folder.URL(name), folder.Base))
			}
		}
		return paths
	}
	for known := range doc.WellKnownPaths {
		paths = append(paths, known[1:])
	}
	for _, customary := range customaryPaths {
		paths = append(paths, customary[1:])
	}
	return paths
}
