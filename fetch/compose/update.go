package compose

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Updated is a catalog that has been brought up to date, and not yet written.
type Updated struct {
	fetch.Fixed
	Added   []string // URLs
	Remarks []string
}

// Update adds to a folder's catalog what that does not list, and gives its entries their cards' versions.
func Update(ctx context.Context, t fetch.Target, o fetch.Options) (u Updated, err error) {
	if t.Form != model.Folder {
		return u, fmt.Errorf("--update takes a web-root folder, and %s is none", t.Given)
	}
	first := true
	u.Fixed = fetch.Fix(ctx, t, o, func(r *model.Report) (chosen []*model.Finding) {
		if first {
			first = false
			chosen, err = u.additions(ctx, t, o, r)
		}
		if err != nil {
			return nil
		}
		for _, f := range r.Findings {
			if f.Rule == rules.CardDrift && f.Fix != nil {
				chosen = append(chosen, f)
			}
		}
		return chosen
	})
	return u, cmp.Or(err, ctx.Err())
}

// additions returns a fix for each root catalog.
func (u *Updated) additions(ctx context.Context, t fetch.Target, o fetch.Options, r *model.Report) (fixes []*model.Finding, err error) {
	if len(r.Roots) == 0 || r.Roots[0].Content == nil || r.Roots[0].Content.Catalog == nil || r.Roots[0].Document.Patcher == nil {
		return nil, fmt.Errorf("%s has no catalog that can be read; `cardwalk fix` mends one, and `cardwalk new catalog` without --update writes one", t.Given)
	}
	root := r.Roots[0]
	if o.Origin = r.Origin; o.Origin == "" {
		return nil, &author.FieldError{Fields: []string{"origin"}, Problem: "required, since the catalog does not say where it is published"}
	}
	resources, remarks := gather(ctx, t, o, listedIn(r))
	u.Remarks = remarks
	if resources != nil {
		var written Written
		if resources, err = soundOnes(ctx, t, "", resources, o, &written); err != nil {
			return nil, err
		}
		u.Remarks = append(u.Remarks, written.Remarks...)
	}
	if len(resources) == 0 {
		return nil, nil
	}
	for _, d := range append([]*model.Document{root.Document}, root.Twins...) {
		if d.Content.Signatures != nil {
			return nil, fmt.Errorf("%s is signed, and a new entry would break its signature", d.Name())
		}
		edits, err := author.Additions(o.Origin, resources, d.Content.Catalog, d.Patcher.Text)
		if err != nil {
			return nil, err
		}
		fixes = append(fixes, &model.Finding{Fault: rules.UnlistedCard.Whole("").Editing(edits...), In: d})
		if fixes[len(fixes)-1].Changes() == nil {
			return nil, fmt.Errorf("%s is no valid JSON; `cardwalk fix` mends that", d.Name())
		}
	}
	for _, resource := range resources {
		u.Added = append(u.Added, resource.URL)
	}
	return fixes, nil
}

// listedIn returns a test of whether some entry stands for a file already, under whatever URL, or inline.
func listedIn(r *model.Report) func(fetch.Gathered) bool {
	known, links := map[string]bool{}, map[string][]string{}
	add := func(d *model.Document) {
		if d != nil {
			link := address.Path(d.Asked)
			known[d.MovedTo], known[string(d.Sums.Of(trust.SHA256))] = true, true
			links[path.Base(link)] = append(links[path.Base(link)], link)
		}
	}
	for _, n := range r.Nodes {
		if n.Entry == nil {
			continue
		}
		add(n.Document)
		for _, d := range n.Linked {
			add(d)
		}
		if n.Entry.Inline != nil {
			known[string(n.Kind)+" "+n.Entry.Inline.Name] = true
		}
	}
	delete(known, "")
	return func(g fetch.Gathered) bool {
		linked := slices.ContainsFunc(links[path.Base(g.Path)], func(link string) bool { return strings.HasSuffix(link, "/"+g.Path) })
		return linked || known[g.Document.Path] || known[string(g.Document.Sums.Of(trust.SHA256))] ||
			g.Content != nil && known[string(g.Content.Kind)+" "+g.Content.Name]
	}
}
