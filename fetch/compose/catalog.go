package compose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Catalog writes the catalog of what a web-root folder or a site holds. name may be empty.
func Catalog(ctx context.Context, t fetch.Target, name string, o fetch.Options) (written Written, err error) {
	switch {
	case t.Form == model.File:
		return written, fmt.Errorf("%s is not a folder or a site", t.Given)
	case t.Form == model.Remote && o.Origin == "":
		o.Origin = t.Prefix()
	case o.Origin == "":
		return written, &author.FieldError{
			Fields: []string{"origin"}, Problem: "required for a folder or development server, to make absolute URLs",
		}
	}
	resources, remarks := gather(ctx, t, o, func(fetch.Gathered) bool { return false })
	written.Remarks = remarks
	resources, err = soundOnes(ctx, t, name, resources, o, &written)
	if err == nil && len(resources) == 0 {
		err = errors.New("there is no sound card, skill or API description to list in " + t.Given)
	}
	return written, err
}

// soundOnes returns the resources in which an agent would meet no error, and writes their catalog.
func soundOnes(
	ctx context.Context, t fetch.Target, name string, resources []author.Resource, o fetch.Options, written *Written,
) (_ []author.Resource, err error) {
	for ctx.Err() == nil && len(resources) > 0 {
		written.JSON, err = author.Catalog(o.Origin, name, resources)
		if err != nil {
			return nil, err
		}
		sound, remarks, err := review(ctx, t, written.JSON, resources, o)
		if err != nil {
			*written = Written{}
			return nil, err
		}
		if len(sound) == len(resources) {
			written.Remarks = append(written.Remarks, remarks.kept...)
			break
		}
		resources = sound
		written.Remarks = append(written.Remarks, remarks.dropped...)
	}
	return resources, ctx.Err()
}

func gather(
	ctx context.Context, t fetch.Target, o fetch.Options, listed func(fetch.Gathered) bool,
) (resources []author.Resource, remarks []string) {
	seen := map[trust.Digest]bool{}
	for _, g := range fetch.Gather(ctx, t, o) {
		switch d := g.Document; {
		case d == nil || listed(g):
		case d.Failure != nil:
			remarks = append(remarks, "Left out "+d.Name()+": "+d.Failure.Detail+".")
		case g.Content == nil && !d.Absent():
			remarks = append(remarks, fmt.Sprintf("Left out %s: it answers %d.", d.Name(), d.Status))
		case g.Content == nil:
		case g.Content.Format == doc.JSON && g.Content.SyntaxError().Rule != nil:
			remarks = append(remarks, "Left out "+d.Name()+": "+g.Content.SyntaxError().Message)
		case g.Content.Kind.Role() != "" && !seen[d.Sums.Of(trust.SHA256)]:
			seen[d.Sums.Of(trust.SHA256)] = !d.Cut
			resources = append(resources, author.Resource{URL: o.Origin + g.Path, Content: g.Content})
		}
	}
	return resources, remarks
}

type reviewed struct{ kept, dropped []string }

// review checks a draft, and returns the resources in which an agent would meet no error.
func review(
	ctx context.Context, t fetch.Target, draft []byte, resources []author.Resource, o fetch.Options,
) (sound []author.Resource, remarks reviewed, err error) {
	o.Offline = o.Offline || t.Form != model.Remote // what a local target lists is local
	report := fetch.Check(ctx, fetch.TextTarget("the new catalog", bytes.NewReader(draft)).In(t), o)
	broken := map[string]bool{}
	for _, f := range report.Findings {
		switch {
		case f.Severity < rules.Warning:
		case comesOfOrigin(f, o.Origin):
			return nil, remarks, &author.FieldError{Fields: []string{"origin"}, Problem: f.Message + " " + f.Hint}
		case f.Severity == rules.Error:
			broken[f.Node.URL] = true
			remarks.dropped = append(remarks.dropped, "Left out "+f.Node.URL+": "+f.Message)
		default:
			remarks.kept = append(remarks.kept, "Listed "+f.Node.URL+", which has a fault of its own: "+f.Message)
		}
	}
	sound = slices.DeleteFunc(slices.Clone(resources), func(r author.Resource) bool { return broken[r.URL] })
	return sound, remarks, nil
}

// comesOfOrigin reports whether a finding is the fault of the catalog's origin, and not of a resource.
func comesOfOrigin(f *model.Finding, origin string) bool {
	return f.Node == nil || f.Node.Entry == nil ||
		f.Rule == rules.InsecureURL && strings.HasPrefix(origin, "http:") ||
		f.Rule == rules.PrivateAddress && f.In == f.Node.ListedIn
}
