package fetch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// standIn is how a folder or development server answers for a public origin.
type standIn struct {
	local, public     string // prefixes that end in "/"; public is "" if there is none
	deciding, decided bool
}

const (
	sampledLinks = 50
	prefixDepth  = 3
)

func (w *walk) presetStandIn() {
	t := w.target
	w.local, w.decided = cmp.Or(t.server, address.Origin(t.URL)+"/"), !t.standIn
	if t.Form != model.Remote && w.Origin != "" {
		// A development server's prefix is known only once its catalog is found.
		w.public, w.decided = w.Origin, t.Form != model.DevServer
		w.emit(model.StoodIn{Origin: w.Origin, From: "--origin"})
	}
}

// load gets a linked document: from the stand-in if that answers for it, else from the live site.
func (w *walk) load(ref model.Ref, want model.Want, then func(*model.Document)) {
	local, mapped := w.toLocal(ref.URL)
	if !mapped || isFile(local) && w.folder == nil {
		w.follow(ref, want, func(d *model.Document) { w.place(d); then(d) })
		return
	}
	w.follow(w.typed(local), want, func(here *model.Document) {
		here.Asked = ref.URL
		w.place(here)
		catchAll := here.OK() && here.Path == "" && here.Content.Kind == doc.KindHTML && want.Type.Format() != doc.HTML
		if !here.Absent() && !catchAll {
			then(here)
			return
		}
		w.follow(model.Ref{URL: ref.URL}, want, func(live *model.Document) {
			if catchAll && (!live.OK() || live.Content.Kind == doc.KindHTML) {
				then(here)
				return
			}
			live.Lacked, live.MovedTo = here.Response, here.MovedTo
			then(live)
		})
	})
}

// place notes that a document is a local one, and where it will be once it is deployed.
func (w *walk) place(d *model.Document) {
	rest, under := strings.CutPrefix(d.URL, w.local)
	if d.Local = under && w.target.Form != model.Remote; !d.Local || d.Path == "" {
		return
	}
	switch {
	case w.target.data != nil && d.URL == w.target.URL && w.public != "":
		d.Base = w.public + model.AICatalogPath[1:]
	case w.public != "":
		d.Base = w.public + rest
	case w.folder == nil:
		d.Base = ""
	}
	if d.Absent() && w.folder != nil && d.Asked != w.target.URL && !isDiscoveryPath(d.Asked) {
		d.MovedTo = w.folder.Moved(d.URL)
	}
}

// isDiscoveryPath spares a sound folder the search for files that were only guessed at.
func isDiscoveryPath(url string) bool {
	return url == folder.Base+"robots.txt" || strings.HasPrefix(url, folder.Base+".well-known/")
}

func (w *walk) toLocal(url string) (string, bool) {
	rest, under := strings.CutPrefix(url, w.public)
	return w.local + rest, under && w.public != ""
}

// localPointer returns where a stand-in holds what a pointer names. Discovery never asks the live site.
func (w *walk) localPointer(url string) (string, bool) {
	if local, ok := w.toLocal(url); ok {
		return local, true
	}
	if w.target.standIn && !w.decided && address.ScopeOfHost(address.Host(url)) == address.Public && address.IsWeb(url) {
		return w.local + strings.TrimPrefix(address.Path(url), "/"), true
	}
	return "", false
}

// decideStandIn works out the public origin from the first catalog, and reports whether the walk may go on.
func (w *walk) decideStandIn(finds []model.Find) bool {
	if w.decided || w.deciding {
		return w.decided
	}
	if slices.ContainsFunc(finds, func(f model.Find) bool {
		return f.Meant && f.Lookup.Route == model.WellKnown && f.Expect == doc.KindCatalog && f.Document == nil
	}) {
		return false
	}
	first := slices.IndexFunc(finds, func(f model.Find) bool { return f.Meant && f.Content != nil && f.Content.Catalog != nil })
	if first < 0 {
		if !slices.ContainsFunc(finds, isGivenRoot) {
			w.lookFurther()
		}
		return true
	}
	root := finds[first]
	if prefix, _, found := strings.Cut(root.Ref.URL, "/.well-known/"); found && strings.HasPrefix(root.Ref.URL, w.local) {
		w.local = prefix + "/"
	}
	w.deciding = true
	w.inferOrigin(root.Content.Catalog, func(origin, from string) {
		w.public, w.decided, w.news = origin, true, true
		w.emit(model.StoodIn{Origin: origin, From: from})
		for _, f := range w.graph.Finds() {
			if f.Document != nil {
				placed := *f.Document
				w.place(&placed)
				w.emit(model.Fetched{Ref: f.Ref, Document: &placed})
			}
		}
		if !isGivenRoot(root) {
			w.lookFurther()
		}
	})
	return false
}

// inferOrigin finds the URL prefix under which most of a catalog's links exist locally.
func (w *walk) inferOrigin(catalog *doc.Catalog, then func(origin, from string)) {
	if w.Origin != "" {
		then(w.Origin, "--origin")
		return
	}
	named := address.OfIdentity(catalog.HostIdentifier)
	if !mayStandIn(named) {
		named = ""
	}
	hits, waiting := map[string]int{}, 1
	w.pending++
	finish := func() {
		if waiting--; waiting > 0 {
			return
		}
		w.pending--
		switch {
		case len(hits) > 0:
			then(slices.MaxFunc(slices.Sorted(maps.Keys(hits)), func(a, b string) int {
				return cmp.Or(cmp.Compare(hits[a], hits[b]), cmp.Compare(affinity(a, named), affinity(b, named)), cmp.Compare(len(b), len(a)))
			}), "the entries' links")
		case named != "":
			then(named, "host.identifier")
		default:
			then("", "nothing")
		}
	}
	for _, e := range sample(catalog, nil) {
		for _, prefix := range prefixesOf(e.URL) {
			waiting++
			w.follow(w.typed(w.local+e.URL[len(prefix):]), model.WantEntry(e), func(d *model.Document) {
				// Every site has a catalog at the same path, so finding our own there proves nothing.
				if d.OK() && d.Content.Kind != doc.KindHTML && d.Content.Catalog != catalog && !strings.HasSuffix(d.URL, model.ARDPath) {
					hits[prefix]++
				}
				finish()
			})
		}
	}
	finish()
}

func affinity(prefix, named string) int {
	if address.Related(address.Host(prefix), address.Host(named)) {
		return 1
	}
	return 0
}

func mayStandIn(url string) bool {
	host := address.Host(url)
	return address.IsWeb(url) && address.ScopeOfHost(host) == address.Public && !address.IsCodeHost(host)
}

func sample(catalog *doc.Catalog, entries []*doc.Entry) []*doc.Entry {
	for _, e := range catalog.Entries {
		switch {
		case len(entries) == sampledLinks:
			return entries
		case e.Inline != nil && e.Inline.Catalog != nil:
			entries = sample(e.Inline.Catalog, entries)
		case !e.Unusable && mayStandIn(e.URL) && e.Type.Kind() != doc.KindRegistry:
			entries = append(entries, e)
		}
	}
	return entries
}

// prefixesOf returns the folders of a URL that could be a web root.
func prefixesOf(url string) (prefixes []string) {
	prefix := address.Origin(url)
	segments := strings.Split(address.Path(url), "/")
	for _, segment := range segments[:min(len(segments)-1, 1+prefixDepth)] {
		if segment == ".well-known" || strings.Contains(segment, "%") {
			break
		}
		prefix += segment + "/"
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}
