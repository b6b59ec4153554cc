package discover

import (
	"cmp"
	"strconv"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

var (
	wantPage   = model.Want{Type: "text/html", Bytes: limits.PageBytes, Text: true}
	wantRobots = model.Want{Type: "text/plain", Bytes: limits.PageBytes, Text: true}
)

// addPage plans the three routes that a page offers.
func (p *Plan) addPage(url string, below bool) {
	shown := url
	if url == folder.Base {
		shown = p.Folder.Path("index.html")
	}
	header := p.add(model.Lookup{Route: model.LinkHeader, URL: shown, Below: below})
	tags := p.add(model.Lookup{Route: model.HTMLLink, URL: shown, Below: below})
	scripts := p.add(model.Lookup{Route: model.JSONLD, URL: shown, Below: below})
	read := func(d *Discovery, in *model.Document) {
		var page pointers.Page
		if in.OK() {
			page = pointers.InPage(in.Text)
		}
		base := in.URL
		if resolved, err := address.Resolve(in.URL, page.Base); err == nil && page.Base != "" {
			base = resolved
		}
		noHeader := "no such Link header"
		if in.Path != "" {
			noHeader = "a folder has no headers"
		}
		d.endSearch(header, in, noHeader, d.leads(pointers.InHeader(in.URL, in.Links()), in.URL, in))
		d.endSearch(tags, in, "no such <link> tag", d.leads(page.Links, base, in))
		d.endSearch(scripts, in, "no entries in the page", inPage(in, page))
	}
	p.addText(url, wantPage, read)
}

func inPage(in *model.Document, page pointers.Page) []model.Lead {
	content := doc.ReadInPage(in.Text, page.Scripts)
	if content == nil {
		return nil
	}
	response, entries := *in.Response, *in
	response.Content, response.Cut = content, false
	entries.Response = &response
	return []model.Lead{{Ref: model.Ref{URL: in.Asked}, Expect: doc.KindCatalog, InPage: &entries}}
}

func (p *Plan) addRobots(url string) {
	shown := url
	if p.Folder != nil {
		shown = p.Folder.PathOf(url)
	}
	index := p.add(model.Lookup{Route: model.Robots, URL: shown})
	read := func(d *Discovery, in *model.Document) {
		var found []pointers.Pointer
		if in.OK() && in.Content.Kind != doc.KindHTML {
			found = pointers.InRobots(in.Text)
		}
		d.endSearch(index, in, "no Agentmap line", d.leads(found, in.URL, in))
	}
	p.addText(url, wantRobots, read)
}

// endSearch ends a look-up in a text. otherwise says why there are no leads, if the text is there.
func (d *Discovery) endSearch(index int, in *model.Document, otherwise string, leads []model.Lead) {
	d.endLookup(model.Looked{Index: index, Detail: cmp.Or(whyMissing(in), otherwise), Leads: leads, Searched: in})
}

// addText plans the loading of a text that read searches for pointers.
func (p *Plan) addText(url string, want model.Want, read func(*Discovery, *model.Document)) {
	p.pointers = append(p.pointers, func(d *Discovery) {
		d.load(p.typed(url), want, func(in *model.Document) { read(d, in) })
	})
}

// lead turns a pointer in the document at base into a lead.
func (d *Discovery) lead(p pointers.Pointer, base string, private bool) (model.Lead, bool) {
	url, err := address.Resolve(base, p.URL)
	lead := model.Lead{
		Ref: d.standIn.Pointer(model.Ref{URL: url, Private: private}), Expect: doc.KindCatalog, Rel: p.Rel,
		Written: text.Clip(p.Written, limits.URLBytes),
	}
	lead.At.Position = p.At
	return lead, err == nil
}

func (d *Discovery) leads(found []pointers.Pointer, base string, in *model.Document) (leads []model.Lead) {
	for _, p := range found {
		if lead, ok := d.lead(p, base, in.Private); ok {
			lead.In = in
			leads = append(leads, lead)
		}
	}
	return leads
}

// whyMissing says in a few words why a page is not there, and returns "" if it is.
func whyMissing(in *model.Document) string {
	switch {
	case in.Failure != nil:
		return in.Failure.Detail
	case in.OK():
		return ""
	case in.Path != "":
		return "no such file"
	}
	return strconv.Itoa(in.Status)
}
