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
	// Where sites keep what is neither a card nor a catalog.
	customaryPaths = []string{"/.well-known/agent-skills/index.json", "/.well-known/skills/index.json", "/.well-known/api-catalog", "/openapi.json", "/openapi.yaml", "/llms.txt"}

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
	w := newWalk(t, o, nil)
	defer w.client.Close()
	var cancel context.CancelFunc
	w.ctx, cancel = context.WithCancel(ctx)
	defer cancel()
	w.emit(model.Opened{})

	var all []Gathered
	for _, known := range wellKnownPaths {
		all = append(all, Gathered{Path: known.path[1:]})
	}
	for _, customary := range customaryPaths {
		all = append(all, Gathered{Path: customary[1:]})
	}
	if t.Form == model.Folder {
		all = nil
		for _, name := range w.folder.Files() {
			if slices.Contains(describingExtensions, path.Ext(name)) || slices.Contains(describingNames, path.Base(name)) {
				all = append(all, Gathered{Path: strings.TrimPrefix(folder.URL(name), folder.Base)})
			}
		}
	}
	for i := range all {
		g := &all[i]
		kind := expectedAt("/" + g.Path)
		w.need(w.typed(t.Prefix()+g.Path), model.Want{Type: doc.MediaType(kind.MediaType()), Bytes: limits.DocumentBytes}, func(d *model.Document) {
			if g.Document, g.Content = d, d.Read(kind); g.Content != nil && d.Content.Resembles == doc.ErrorBody {
				g.Content = d.Content
			}
		})
	}
	w.serve()
	return all
}
