package tree

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Verified keeps the results of signatures, which are too slow to check for every report of a walk.
type Verified map[verification]trust.Result

type verification struct {
	signature *trust.Signature
	keys      *trust.KeySet
}

// Seal is one signature with how it fared.
type Seal struct {
	*trust.Signature
	trust.Result
	signedIn
	Signed     model.Signed
	Outweighed bool // by a good one over the same thing
	quiet      bool // the cause is pending, or has a finding of its own
}

// signedIn is where signatures stand, and whose they have to be to count as the publisher's.
type signedIn struct {
	Node        *model.Node
	In          *model.Document
	Terms       model.Terms
	isPublisher func(domain string) bool
	verified    Verified
}

// From least to most reassuring.
var signedOrder = []model.Signed{"", model.NotVerified, model.SignatureFailed, model.ByThirdParty, model.ByPublisher}

func (t *Tree) weighTrust(n *model.Node, verified Verified) {
	var outcomes []model.Signed
	if e := n.Entry; e != nil && (e.Digest() != "" || len(e.Manifests()) > 0) {
		t.weighDigests(n)
		isPublisher := func(domain string) bool { return domain == e.Publisher() }
		outcomes = append(outcomes,
			t.weighManifests(signedIn{n, n.ListedIn, n.Listing(), isPublisher, verified}, e.Manifests()))
	}
	if c := n.Content; c != nil && n.SameAs == nil && (c.Signatures() != nil || c.Catalog != nil) {
		host := t.publisherOf(n)
		at := signedIn{n, n.Holder(), n.Listing(), func(domain string) bool {
			return address.Related(domain, host)
		}, verified}
		if n.Expanded && c.Catalog != nil {
			at.Terms = n.Terms
			outcomes = append(outcomes, t.weighManifests(at, c.Catalog.Manifests))
		}
		if c.Catalog == nil {
			outcomes = append(outcomes, t.weighCard(at))
		} else if n.Entry == nil || model.Nests(n.Entry, c) {
			outcomes = append(outcomes, t.weighSignatures(at, c.Signatures()))
		}
	}
	// These sign different things, so one that holds does not make up for one that fails.
	if slices.Contains(outcomes, model.SignatureFailed) {
		n.Extras.Edit().Signed = model.SignatureFailed
	} else if best := bestOf(outcomes); best != "" {
		n.Extras.Edit().Signed = best
	}
}

// signedCard is all that the weight of a card's signatures depends on.
type signedCard struct {
	content  *doc.Content
	signer   int // the first signature that is the publisher's, or -1
	external bool
}

type weighed struct {
	first  *model.Node
	signed model.Signed
	facts  []doc.Fact
}

// weighCard weighs a card's signatures once, however many entries list it.
func (t *Tree) weighCard(at signedIn) model.Signed {
	n := at.Node
	key := signedCard{
		n.Content, slices.IndexFunc(n.Content.Signatures(), func(s *trust.Signature) bool {
			return at.isPublisher(s.Domain())
		}), n.External,
	}
	known, done := t.cardSeals[key]
	if !done {
		own := len(n.Trust())
		signed := t.weighSignatures(at, n.Content.Signatures())
		t.cardSeals[key] = weighed{n, signed, slices.Clip(n.Trust()[own:])}
		return signed
	}
	t.SameSeals = append(t.SameSeals, [2]*model.Node{known.first, n})
	addTrust(n, known.facts...)
	return known.signed
}

// addTrust adds to a node's facts. The first are shared, since many entries may list one card.
func addTrust(n *model.Node, facts ...doc.Fact) {
	if n.Trust() != nil {
		n.Extras.Edit().Trust = slices.Concat(n.Trust(), facts)
	} else if len(facts) > 0 {
		n.Extras.Edit().Trust = slices.Clip(facts)
	}
}

// publisherOf returns the host that answers for a node's content.
func (t *Tree) publisherOf(n *model.Node) string {
	switch in := n.Holder(); {
	case n.Content.Catalog == nil && n.Entry != nil:
		return cmp.Or(n.Entry.Publisher(), address.Host(n.ListedIn.Base))
	case in.Local && t.Origin != "":
		return address.Host(t.Origin)
	default:
		return cmp.Or(address.Host(in.Base), address.Host(in.URL))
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

func (t *Tree) weighManifests(at signedIn, manifests []doc.Manifest) model.Signed {
	var signatures []*trust.Signature
	n := at.Node
	for _, m := range manifests {
		if m.Signature != nil {
			signatures = append(signatures, m.Signature)
		} else if m.Identity != "" {
			addTrust(n, doc.Fact{Label: "claims to be", Value: m.Identity + " (not signed)"})
		}
		for _, claim := range m.Claims {
			addTrust(n, doc.Fact{Label: claim.Label, Value: claim.Value + " (a claim, not checked)"})
		}
	}
	return t.weighSignatures(at, signatures)
}

// weighSignatures weighs signatures over one thing, of which one good one is enough.
func (t *Tree) weighSignatures(at signedIn, signatures []*trust.Signature) model.Signed {
	var seals []Seal
	var outcomes []model.Signed
	for _, signature := range signatures {
		seal := t.seal(at, signature)
		seals, outcomes = append(seals, seal), append(outcomes, seal.Signed)
		addTrust(at.Node, seal.facts()...)
	}
	best := bestOf(outcomes)
	for _, seal := range seals {
		if seal.Outcome != trust.Verified && !seal.quiet {
			seal.Outweighed = best == model.ByPublisher || best == model.ByThirdParty && !at.isPublisher(seal.Domain())
			t.Seals = append(t.Seals, seal)
		}
	}
	return best
}

func (t *Tree) seal(at signedIn, signature *trust.Signature) Seal {
	result, certain := signature.Precheck(t.Started)
	s := Seal{Signature: signature, Result: result, signedIn: at}
	if !certain {
		t.verify(&s)
	}
	if s.Outcome == trust.Verified && signature.Digest != "" {
		s.bindDocument()
	}
	if s.Outcome == trust.Verified && at.Node.Content != nil {
		s.bindEndpoints(at.Node.Content.Endpoints)
	}
	switch {
	case s.Outcome == trust.Failed:
		s.Signed = model.SignatureFailed
	case s.Outcome == trust.Unverifiable:
		s.Signed = model.NotVerified
	case at.isPublisher(signature.Domain()):
		s.Signed = model.ByPublisher
	default:
		s.Signed = model.ByThirdParty
	}
	return s
}

func (t *Tree) verify(s *Seal) {
	keys := t.Fetched(model.Ref{URL: s.KeyURL, Private: s.In.Private}, model.WantKeys)
	if keys == nil {
		s.Reason, s.quiet = "has not been checked", true
		return
	}
	if m := t.Causes.Explain(keys, nil); m != nil {
		s.Reason, s.quiet = "needs the key at "+s.KeyURL+", and "+m.Cause, m.Rule == nil
		return
	}
	key := verification{s.Signature, keys.Content.Keys()}
	result, known := s.verified[key]
	if !known {
		result = s.Verify(key.keys, t.Started)
		s.verified[key] = result
	}
	s.Result = result
}

// bindDocument withdraws a good signature unless the document is the one that it vouches for.
func (s *Seal) bindDocument() {
	sums, _ := sumsOf(s.Node)
	switch sums.Of(s.Digest.Algorithm()) {
	case s.Digest:
		return
	case "":
		s.Result = trust.Result{Reason: "is sound, but the document that it vouches for could not be hashed"}
	default:
		s.Result = trust.Result{
			Outcome: trust.Failed, Reason: "vouches for another document than the one that is served",
		}
	}
	s.quiet = true
}

// bindEndpoints withdraws a good signature if anyone could have added an endpoint beside it.
func (s *Seal) bindEndpoints(endpoints []doc.Endpoint) {
	for _, e := range endpoints {
		signed := func(other doc.Endpoint) bool { return other.URL == e.URL && s.Covers(other.At.Pointer) }
		if !slices.ContainsFunc(endpoints, signed) {
			s.Result = trust.Result{
				Reason: "is sound, but leaves out the endpoint " + e.URL + ", which anyone could have added",
				Fix:    `List that endpoint in "supportedInterfaces" and sign again, or remove it.`,
			}
			return
		}
	}
}

func (s Seal) facts() []doc.Fact {
	if s.Outcome != trust.Verified {
		return []doc.Fact{{Label: "signature", Value: string(s.Signed) + ": it " + s.Reason}}
	}
	who := "its publisher"
	if s.Signed == model.ByThirdParty {
		who = "a third party"
	}
	facts := []doc.Fact{
		{Label: "signature", Value: "verified, by " + who + ": " + s.Signer}, {Label: "signed as", Value: s.Form},
	}
	if s.Uncovered != "" {
		facts = append(facts, doc.Fact{Label: "not covered", Value: s.Uncovered})
	}
	return facts
}
