package check

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
	"github.com/cardwalk/cardwalk/model/trust"
)

func digests(t *tree.Tree, out *Findings) {
	for _, claim := range t.BadDigests {
		out.inEntry(claim.Node, wrongDigest(claim.Claimed, claim.Actual, claim.At, "The document"))
	}
}

func wrongDigest(claimed, actual trust.Digest, at jsondoc.Place, what string) rules.Fault {
	if actual == "" {
		return rules.OverLimit.At(at, "too large to hash").
			Sayf("%s is larger than the limit of %s for hashing, so its digest was not checked.", what,
				text.Size(limits.HashedBytes)).
			Fixf("Check the digest by hand, or link a smaller artifact.")
	}
	return rules.DigestMismatch.At(at, "digest does not match").
		Sayf("%s should hash to %s, and hashes to %s.", what, claimed, actual).
		Write(jsondoc.Quote(string(actual))).
		Worded("If the change was meant: write %q. Then sign again whatever covers it.", actual)
}

func signatures(t *tree.Tree, out *Findings) {
	ofCard := map[*model.Node][]Placed{}
	for _, s := range t.BadSignatures {
		fault := rules.UnverifiedSignature.At(s.At, "signature not verified").
			Fixf("Publish the key where the signature says it is, or sign in a form that clients can check.")
		if s.Outcome == trust.Failed {
			fault = rules.BadSignature.At(s.At, "bad signature").
				Fixf("Sign it again as it now stands, with the published key; or remove the signature.")
		}
		fault.Hint = cmp.Or(s.Fix, fault.Hint)
		if s.Outweighed {
			fault = fault.As(rules.Note)
		}
		out.add(s.Node, s.In, s.Terms, fault.In(s.Signer).Sayf("The signature %s.", s.Reason))
		if c := s.Node.Content; c != nil && slices.Contains(c.Signatures(), s.Signature) {
			ofCard[s.Node] = append(ofCard[s.Node], out.All[len(out.All)-1])
		}
	}
	for _, pair := range t.SameSignatures {
		out.share(pair[1], ofCard[pair[0]])
	}
}

// identities reports a root catalog whose host is a did:web that does not resolve.
func identities(t *tree.Tree, out *Findings) {
	for _, r := range t.Roots {
		ref, named := model.HostDID(r.Document, r.Content)
		d := t.Fetched(ref, model.WantKeys)
		if !named || !r.IsCatalog() || d == nil ||
			slices.ContainsFunc(t.BadSignatures, func(s tree.CheckedSignature) bool { return s.KeyURL == ref.URL }) {
			continue
		}
		why := "it is no DID document"
		switch m := t.Causes.Explain(d, nil); {
		case m != nil && (m.State == model.Dead || m.Rule == rules.MissingFile):
			why = m.Cause
		case m != nil || d.Content.Keys() != nil || slices.Contains(d.Content.Members(), "id"):
			continue
		}
		catalog := r.Content.Catalog
		out.inBody(r.Node, rules.UnresolvedIdentity.At(catalog.HostAt, "DID does not resolve").
			Sayf("The host is %s, which is resolved at %s, and %s.", catalog.HostIdentifier, ref.URL, why).
			Fixf("Publish the DID document there. Or, if nothing is signed: write %q.", address.Host(ref.URL)))
	}
}
