package judge

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
)

type verification struct {
	signature *trust.Signature
	keys      *trust.KeySet
}

// seal is one signature with how it fared.
type seal struct {
	*trust.Signature
	trust.Result
	signed model.Signed
	hint   string
	quiet  bool // the cause is pending, or has a finding of its own
}

// From least to most reassuring.
var signedOrder = []model.Signed{"", model.NotVerified, model.SignatureFailed, model.ByThirdParty, model.ByPublisher}

func (s *session) judgeTrust(n *model.Node, t terms) {
	var outcomes []model.Signed
	publisher := ""
	if e := n.Entry; e != nil {
		publisher = e.Publisher()
		if e.Digest != "" || len(e.Manifests) > 0 {
			s.judgeDigests(n, t)
			outcomes = append(outcomes, s.judgeManifests(n, n.ListedIn, t, e.Manifests, func(domain string) bool { return domain == publisher }))
		}
	}
	if c := n.Content; c != nil && n.SameAs == nil && (c.Signatures != nil || c.Catalog != nil) {
		in := n.Holder()
		host := cmp.Or(address.Host(in.Base), address.Host(in.URL))
		if in.Local && s.Origin != "" {
			host = address.Host(s.Origin)
		}
		if c.Catalog == nil && n.Entry != nil {
			host = cmp.Or(publisher, address.Host(n.ListedIn.Base))
		}
		onDomain := func(domain string) bool { return address.Related(domain, host) }
		if own, expanded := s.terms[n]; expanded && c.Catalog != nil {
			t = own
			outcomes = append(outcomes, s.judgeManifests(n, in, t, c.Catalog.Manifests, onDomain))
		}
		if c.Catalog == nil || n.Entry == nil || model.Nests(n.Entry, c) {
			outcomes = append(outcomes, s.judgeSignatures(n, in, t, c.Signatures, onDomain))
		}
	}
	// These sign different things, so one that holds does not make up for one that fails.
	if slices.Contains(outcomes, model.SignatureFailed) {
		n.Signed = model.SignatureFailed
	} else {
		n.Signed = bestOf(outcomes)
	}
}

func bestOf(outcomes []model.Signed) (best model.Signed) {
	for _, signed := range outcomes {
		if slices.Index(signedOrder, signed) > slices.Index(signedOrder, best) {
			best = signed
		}
	}
	return best
}

func (s *session) judgeManifests(n *model.Node, in *model.Document, t terms, manifests []doc.Manifest, isPublisher func(string) bool) model.Signed {
	var signatures []*trust.Signature
	for _, m := range manifests {
		if m.Signature != nil {
			signatures = append(signatures, m.Signature)
		} else if m.Identity != "" {
			n.Trust = append(n.Trust, doc.Fact{Label: "claims to be", Value: m.Identity + " (not signed)"})
		}
		for _, claim := range m.Claims {
			n.Trust = append(n.Trust, doc.Fact{Label: claim.Label, Value: claim.Value + " (a claim, not checked)"})
		}
	}
	return s.judgeSignatures(n, in, t, signatures, isPublisher)
}

// judgeSignatures judges signatures over one thing, of which one good one is enough.
func (s *session) judgeSignatures(n *model.Node, in *model.Document, t terms, signatures []*trust.Signature, isPublisher func(string) bool) model.Signed {
	var seals []seal
	var outcomes []model.Signed
	for _, signature := range signatures {
		checked := s.check(n, in, signature)
		if checked.Outcome == trust.Verified {
			if checked.signed = model.ByThirdParty; isPublisher(signature.Domain()) {
				checked.signed = model.ByPublisher
			}
		}
		seals, outcomes = append(seals, checked), append(outcomes, checked.signed)
		n.Trust = append(n.Trust, checked.facts()...)
	}
	best := bestOf(outcomes)
	for _, checked := range seals {
		if checked.Outcome == trust.Verified || checked.quiet {
			continue
		}
		fault := rules.UnverifiedSignature.At(checked.At, "signature not verified")
		if checked.Outcome == trust.Failed {
			fault = rules.BadSignature.At(checked.At, "bad signature")
		}
		if best == model.ByPublisher || best == model.ByThirdParty && !isPublisher(checked.Domain()) {
			fault = fault.As(rules.Note)
		}
		s.add(n, in, t, fault.Sayf("The signature %s.", checked.Reason).Fixf("%s", checked.hint))
	}
	return best
}

func (s *session) check(n *model.Node, in *model.Document, signature *trust.Signature) seal {
	checked := seal{Signature: signature, signed: model.NotVerified, hint: "Publish the key where the signature says it is, or sign in a form that clients can check."}
	var certain bool
	if checked.Result, certain = signature.Precheck(s.Started); !certain {
		s.verify(&checked, in)
	}
	if checked.Outcome == trust.Verified && signature.Digest != "" {
		switch sums, _ := sumsOf(n); sums.Of(signature.Digest.Algorithm()) {
		case signature.Digest:
		case "":
			checked.Result, checked.quiet = trust.Result{Reason: "is sound, but the document that it vouches for could not be hashed"}, true
		default:
			checked.Result, checked.quiet = trust.Result{Outcome: trust.Failed, Reason: "vouches for another document than the one that is served"}, true
		}
	}
	if checked.Outcome == trust.Failed {
		checked.signed, checked.hint = model.SignatureFailed, "Sign it again as it now stands, with the published key; or remove the signature."
	}
	return checked
}

func (s *session) verify(checked *seal, in *model.Document) {
	keys := s.fetched(model.Ref{URL: checked.KeyURL, Private: in.Private}, model.WantKeys)
	if keys == nil {
		checked.Reason, checked.quiet = "has not been checked", true
		return
	}
	if m := s.explain(keys, nil); m != nil {
		checked.Reason, checked.quiet = "needs the key at "+checked.KeyURL+", and "+m.cause, m.rule == nil
		return
	}
	key := verification{checked.Signature, keys.Content.Keys}
	result, known := s.verified[key]
	if !known {
		if result = checked.Verify(key.keys, s.Started); s.verified == nil {
			s.verified = map[verification]trust.Result{}
		}
		s.verified[key] = result
	}
	checked.Result = result
}

func (s seal) facts() []doc.Fact {
	if s.Outcome != trust.Verified {
		return []doc.Fact{{Label: "signature", Value: string(s.signed) + ": it " + s.Reason}}
	}
	who := "its publisher"
	if s.signed == model.ByThirdParty {
		who = "a third party"
	}
	facts := []doc.Fact{{Label: "signature", Value: "verified, by " + who + ": " + s.Signer}, {Label: "signed as", Value: s.Form}}
	if s.Uncovered != "" {
		facts = append(facts, doc.Fact{Label: "not covered", Value: s.Uncovered})
	}
	return facts
}
