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

// CheckedSignature is one signature with how it fared.
type CheckedSignature struct {
	*trust.Signature
	trust.Result
	signedPlace
	Signed     model.Signed
	Outweighed bool // by a good one over the same thing
	quiet      bool // the cause is pending, or has a finding of its own
}

// signedPlace is where signatures stand, and whose they have to be to count as the publisher's.
type signedPlace struct {
	Node        *model.Node
	In          *model.Document
	Terms       model.Terms
	isPublisher func(domain string) bool
}

// verifier checks the digests and signatures of a tree's nodes.
type verifier struct {
	*Tree
	verified Verified
	cards    map[signedCard]checkedCard
}

// From least to most reassuring.
var signedOrder = []model.Signed{"", model.NotVerified, model.SignatureFailed, model.ByThirdParty, model.ByPublisher}

func (v *verifier) checkTrust(n *model.Node) {
	var outcomes []model.Signed
	if e := n.Entry; e != nil && (e.Digest() != "" || len(e.Manifests()) > 0) {
		v.checkDigests(n)
		isPublisher := func(domain string) bool { return domain == e.Publisher() }
		at := signedPlace{n, n.ListedIn, n.Listing(), isPublisher}
		outcomes = append(outcomes, v.checkManifests(at, e.Manifests()))
	}
	if c := n.Content; c != nil && n.SameAs == nil && (c.Signatures() != nil || c.Catalog != nil) {
		host := v.publisherOf(n)
		isPublisher := func(domain string) bool { return address.Related(domain, host) }
		at := signedPlace{n, n.Holder(), n.Listing(), isPublisher}
		if n.Expanded && c.Catalog != nil {
			at.Terms = n.Terms
			outcomes = append(outcomes, v.checkManifests(at, c.Catalog.Manifests))
		}
		if c.Catalog == nil {
			outcomes = append(outcomes, v.checkCard(at))
		} else if n.Entry == nil || model.Nests(n.Entry, c) {
			outcomes = append(outcomes, v.checkSignatures(at, c.Signatures()))
		}
	}
	// These sign different things, so one that holds does not make up for one that fails.
	if slices.Contains(outcomes, model.SignatureFailed) {
		n.Extras.Edit().Signed = model.SignatureFailed
	} else if best := bestOf(outcomes); best != "" {
		n.Extras.Edit().Signed = best
	}
}

// signedCard is all that the outcome of a card's signatures depends on.
type signedCard struct {
	content  *doc.Content
	signer   int // the first signature that is the publisher's, or -1
	external bool
}

type checkedCard struct {
	first  *model.Node
	signed model.Signed
	facts  []doc.Fact
}

// checkCard checks a card's signatures once, however many entries list it.
func (v *verifier) checkCard(at signedPlace) model.Signed {
	n := at.Node
	byPublisher := func(s *trust.Signature) bool { return at.isPublisher(s.Domain()) }
	key := signedCard{n.Content, slices.IndexFunc(n.Content.Signatures(), byPublisher), n.External}
	known, done := v.cards[key]
	if !done {
		own := len(n.Trust())
		signed := v.checkSignatures(at, n.Content.Signatures())
		v.cards[key] = checkedCard{n, signed, slices.Clip(n.Trust()[own:])}
		return signed
	}
	v.SameSignatures = append(v.SameSignatures, [2]*model.Node{known.first, n})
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
func (v *verifier) publisherOf(n *model.Node) string {
	switch in := n.Holder(); {
	case n.Content.Catalog == nil && n.Entry != nil:
		return cmp.Or(n.Entry.Publisher(), address.Host(n.ListedIn.Base))
	case in.Local && v.Origin != "":
		return address.Host(v.Origin)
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

func (v *verifier) checkManifests(at signedPlace, manifests []doc.Manifest) model.Signed {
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
	return v.checkSignatures(at, signatures)
}

// checkSignatures checks signatures over one thing, of which one good one is enough.
func (v *verifier) checkSignatures(at signedPlace, signatures []*trust.Signature) model.Signed {
	var checked []CheckedSignature
	var outcomes []model.Signed
	for _, signature := range signatures {
		s := v.checkSignature(at, signature)
		checked = append(checked, s)
		outcomes = append(outcomes, s.Signed)
		addTrust(at.Node, s.facts()...)
	}
	best := bestOf(outcomes)
	for _, s := range checked {
		if s.Outcome != trust.Verified && !s.quiet {
			s.Outweighed = best == model.ByPublisher || best == model.ByThirdParty && !at.isPublisher(s.Domain())
			v.BadSignatures = append(v.BadSignatures, s)
		}
	}
	return best
}

func (v *verifier) checkSignature(at signedPlace, signature *trust.Signature) CheckedSignature {
	result, certain := signature.Precheck(v.Started)
	s := CheckedSignature{Signature: signature, Result: result, signedPlace: at}
	if !certain {
		v.verify(&s)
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

func (v *verifier) verify(s *CheckedSignature) {
	keys := v.Fetched(model.Ref{URL: s.KeyURL, Private: s.In.Private}, model.WantKeys)
	if keys == nil {
		s.Reason, s.quiet = "has not been checked", true
		return
	}
	if m := v.Causes.Explain(keys, nil); m != nil {
		s.Reason, s.quiet = "needs the key at "+s.KeyURL+", and "+m.Cause, m.Rule == nil
		return
	}
	key := verification{s.Signature, keys.Content.Keys()}
	result, known := v.verified[key]
	if !known {
		result = s.Verify(key.keys, v.Started)
		v.verified[key] = result
	}
	s.Result = result
}

// bindDocument withdraws a good signature unless the document is the one that it vouches for.
func (s *CheckedSignature) bindDocument() {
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
func (s *CheckedSignature) bindEndpoints(endpoints []doc.Endpoint) {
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

func (s CheckedSignature) facts() []doc.Fact {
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
