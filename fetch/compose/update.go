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
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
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
	var stale map[model.Fingerprint]bool // digests that were wrong already, which are not for this to vouch for
	u.Fixed = fetch.Fix(ctx, t, o, func(r *model.Report) (chosen []*model.Finding) {
		if stale == nil {
			stale = map[model.Fingerprint]bool{}
			for _, f := range r.Findings {
				stale[f.Fingerprint()] = f.Rule == rules.DigestMismatch
			}
			chosen, err = u.additions(ctx, t, o, r)
		}
		if err != nil {
			return nil
		}
		for _, f := range r.Findings {
			outdated := f.Rule == rules.CardDrift || f.Rule == rules.DigestMismatch && !stale[f.Fingerprint()]
			if outdated && f.Fix != nil {
				chosen = append(chosen, f)
			}
		}
		return chosen
	})
	return u, cmp.Or(err, ctx.Err())
}

// additions returns a fix for each root catalog.
func (u *Updated) additions(
	ctx context.Context, t fetch.Target, o fetch.Options, r *model.Report,
) (fixes []*model.Finding, err error) {
	if len(r.Roots) == 0 || r.Roots[0].Content == nil || r.Roots[0].Content.Catalog == nil ||
		r.Roots[0].Document.Patcher == nil {
		return nil, fmt.Errorf("%s has no catalog that can be read; `cardwalk fix` mends one, "+
			"and `cardwalk new catalog` without --update writes one", t.Given)
	}
	root := r.Roots[0]
	o.Origin = r.Origin
	if o.Origin == "" {
		return nil, &author.FieldError{
			Fields: []string{"origin"}, Problem: "required, since the catalog does not say where it is published",
		}
	}
	for _, n := range r.Nodes {
		if n.Entry != nil && !n.External && n.Entry.URL == "" && n.Entry.Inline() == nil {
			return nil, fmt.Errorf("the entry %s has no \"url\", so what it lists cannot be told; "+
				"`cardwalk fix` may mend that", text.Quote(n.Name))
		}
	}
	resources, remarks := gather(ctx, t, o, listedIn(r))
	u.Remarks = slices.Concat(remarks, leftAlone(r))
	if resources != nil {
		var written Written
		resources, err = soundOnes(ctx, t, "", resources, o, &written)
		if err != nil {
			return nil, err
		}
		u.Remarks = append(u.Remarks, written.Remarks...)
	}
	if len(resources) == 0 {
		return nil, nil
	}
	for _, d := range append([]*model.Document{root.Document}, root.Twins()...) {
		if d.Content.Signatures() != nil {
			return nil, fmt.Errorf("%s is signed, and a new entry would break its signature", d.Name())
		}
		edits, err := author.Additions(o.Origin, resources, d.Content.Catalog, d.Patcher.Text())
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

// leftAlone names what may look as if it had been forgotten.
func leftAlone(r *model.Report) (remarks []string) {
	for _, other := range r.Roots[1:] {
		if other.Document != nil && other.Kind == doc.KindCatalog {
			remarks = append(remarks, fmt.Sprintf("Left %s as it is: it differs from %s. "+
				"What either lists is not added.", other.Document.Name(), r.Roots[0].Document.Name()))
		}
	}
	for _, n := range r.Nodes {
		if d := n.Document; d != nil && d.MovedTo() != "" {
			remarks = append(remarks, fmt.Sprintf("Did not add %s: the entry %s, whose file is missing, "+
				"may be meant for it. Correct or remove that entry.", d.MovedTo(), text.Quote(n.Name)))
		}
	}
	return remarks
}

// listedIn returns a test of whether some entry stands for a file already, under whatever URL, or inline.
func listedIn(r *model.Report) func(fetch.Gathered) bool {
	known, links := map[string]bool{}, map[string][]string{}
	add := func(d *model.Document) {
		if d != nil {
			link := address.Path(d.Asked)
			known[d.MovedTo()], known[string(d.Sums.Of(trust.SHA256))] = true, true
			links[path.Base(link)] = append(links[path.Base(link)], link)
		}
	}
	for _, n := range r.Nodes {
		if n.Entry == nil {
			if n.Kind == doc.KindCatalog {
				add(n.Document)
			}
			continue
		}
		add(n.Document)
		for _, d := range n.Linked() {
			add(d)
		}
		if n.Entry.Inline() != nil {
			known[string(n.Kind)+" "+n.Entry.Inline().Name] = true
		}
	}
	delete(known, "")
	return func(g fetch.Gathered) bool {
		linked := slices.ContainsFunc(links[path.Base(g.Path)], func(link string) bool {
			return strings.HasSuffix(link, "/"+g.Path)
		})
		return linked || known[g.Document.Path] || known[string(g.Document.Sums.Of(trust.SHA256))] ||
			g.Content != nil && known[string(g.Content.Kind)+" "+g.Content.Name]
	}
}
