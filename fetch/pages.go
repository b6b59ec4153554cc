package fetch

import (
	"cmp"
	"strconv"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

var (
	wantPage   = model.Want{Type: "text/html", Bytes: limits.PageBytes, Text: true}
	wantRobots = model.Want{Type: "text/plain", Bytes: limits.PageBytes, Text: true}
)

// planPage plans the three routes that a page offers.
func (w *walk) planPage(url string, below bool) {
	shown := url
	if url == folder.Base {
		shown = w.folder.Path("index.html")
	}
	header := w.plan(model.Lookup{Route: model.LinkHeader, URL: shown, Below: below})
	tags := w.plan(model.Lookup{Route: model.HTMLLink, URL: shown, Below: below})
	scripts := w.plan(model.Lookup{Route: model.JSONLD, URL: shown, Below: below})
	read := func(d *model.Document) {
		var page pointers.Page
		if d.OK() {
			page = pointers.InPage(d.Text)
		}
		base := d.URL
		if resolved, err := address.Resolve(d.URL, page.Base); err == nil && page.Base != "" {
			base = resolved
		}
		noHeader := "no such Link header"
		if d.Path != "" {
			noHeader = "a folder has no headers"
		}
		w.looked(header, cmp.Or(trouble(d), noHeader), w.leads(pointers.InHeader(d.Links), d.URL, d))
		w.looked(tags, cmp.Or(trouble(d), "no such <link> tag"), w.leads(page.Links, base, d))
		w.looked(scripts, cmp.Or(trouble(d), "no entries in the page"), inPage(d, page))
	}
	w.further = append(w.further, func() { w.look(w.typed(url), wantPage, read) })
}

func inPage(d *model.Document, page pointers.Page) []model.Lead {
	content := doc.ReadInPage(d.Text, page.Scripts)
	if content == nil {
		return nil
	}
	response, entries := *d.Response, *d
	response.Content, response.Cut, entries.Response = content, false, &response
	return []model.Lead{{Ref: model.Ref{URL: d.Asked}, Expect: doc.KindCatalog, InPage: &entries}}
}

func (w *walk) planRobots(url string) {
	shown := url
	if w.folder != nil {
		shown = w.folder.PathOf(url)
	}
	index := w.plan(model.Lookup{Route: model.Robots, URL: shown})
	read := func(d *model.Document) {
		var found []pointers.Pointer
		if d.OK() && d.Content.Kind != doc.KindHTML {
			found = pointers.InRobots(d.Text)
		}
		w.looked(index, cmp.Or(trouble(d), "no Agentmap line"), w.leads(found, d.URL, d))
	}
	w.further = append(w.further, func() { w.look(w.typed(url), wantRobots, read) })
}

func (w *walk) leads(found []pointers.Pointer, base string, in *model.Document) (leads []model.Lead) {
	for _, p := range found {
		if lead, ok := w.lead(p, base, in.Private); ok {
			lead.In = in
			leads = append(leads, lead)
		}
	}
	return leads
}

// trouble says in a few words why a page is not there, and returns "" if it is.
func trouble(d *model.Document) string {
	switch {
	case d.Failure != nil:
		return d.Failure.Detail
	case d.OK():
		return ""
	case d.Path != "":
		return "no such file"
	}
	return strconv.Itoa(d.Status)
}
