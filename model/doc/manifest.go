package doc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Manifest is a trust manifest: who claims what about an entry or a host.
type Manifest struct {
	Identity  string
	Claims    []Fact // attestations and provenance, which nothing here verifies
	Digest    trust.Digest
	DigestAt  jsondoc.Place
	Signature *trust.Signature
}

func (m *Manifest) claim(label, value string) {
	if len(m.Claims) < maxFacts {
		m.Claims = append(m.Claims, Fact{label, value})
	}
}

// readManifests reads the manifests on holder, which is entry or, if that is absent, a host.
func readManifests(holder, entry jsondoc.Value, add func(rules.Fault)) (all []Manifest) {
	if single := holder.Get("trustManifest"); single.Is(anObject) {
		all = append(all, readManifest(single, entry))
	}
	for v := range holder.Get("trustManifests").Elements() {
		if len(all) == limits.Signatures {
			add(rules.OverLimit.At(v.Place(), "too many manifests").
				Sayf("There are more trust manifests here than the limit of %d; the rest are not checked.",
					limits.Signatures).
				Fixf("Keep each contributor's latest manifest only."))
			break
		}
		if v.Is(anObject) {
			all = append(all, readManifest(v, entry))
		}
	}
	return all
}

func readManifest(v, entry jsondoc.Value) Manifest {
	m := Manifest{Identity: v.First("identity", "contributor").Text(), Signature: trust.OfManifest(v, entry)}
	for a := range v.Get("attestations").Elements() {
		m.claim("attestation", a.Get("type").Text()+"  "+text.Clip(a.Get("uri").Text(), 200))
	}
	for p := range v.Get("provenance").Elements() {
		m.claim("provenance", p.Get("relation").Text()+"  "+p.Get("sourceId").Text())
	}
	if schema := v.Get("trustSchema"); schema.Exists() {
		m.claim("trust schema", cmp.Or(schema.Get("identifier").Text(), "unnamed"))
	}
	if digest := v.Get("subject").Get("digest"); entry.Exists() && digest.Exists() {
		m.Digest, _ = trust.ParseDigest(digest.Text()) // its layout reports one that is unusable
		m.DigestAt = digest.Place()
	}
	return m
}

// checkManifest checks the one manifest that an entry or a host has in every revision but 0.9.
func checkManifest(s shape, v jsondoc.Value) {
	s.object(v, manifestLayout)
	checkSubstance(s.only(v10), v, false)
	entry := v.Parent()
	if entry.Name() == "host" {
		return
	}
	if v.Get("signature").Text() != "" {
		requireForSigning(s.only(v10), v, "subject", "issuedAt")
	}
	checkSubject(s.only(v10), v, entry, "identifier", "type", "version", "url")
	checkAlignment(s, v.Get("identity"), entry)
}

// checkNewerManifest checks one of the manifests of 0.9.
func checkNewerManifest(s shape, v jsondoc.Value) {
	if v.Index() >= limits.Signatures { // reading them reports that
		return
	}
	s.object(v, newerManifestLayout)
	checkSubstance(s, v, !v.Get("extensions").Empty())
	entry := v.Parent().Parent()
	if v.Has("signature") {
		requireForSigning(s, v, "subject")
		requireForSigning(s, entry, "digest")
	}
	checkSubject(s, v, entry, "identifier", "type", "version", "digest")
}

func checkSubstance(s shape, v jsondoc.Value, extended bool) {
	if extended || v.Has("signature", "trustSchema") || !v.Get("attestations").Empty() || !v.Get("provenance").Empty() {
		return
	}
	s.remark(rules.MissingField.On(v, "manifest proves nothing").Of("manifest.substance").
		Sayf(`The trust manifest only names someone: it needs a signature, a "trustSchema", ` +
			`an attestation or a provenance link.`).
		Fixf("Add one of them, or remove the manifest."))
}

var signedExamples = map[string]string{"subject": subjectExample, "issuedAt": timeExample, "digest": `"sha256:…"`}

func requireForSigning(s shape, object jsondoc.Value, names ...string) {
	absent := missing(object, names...)
	var examples []string
	for _, name := range absent {
		examples = append(examples, fmt.Sprintf("%q: %s", name, signedExamples[name]))
	}
	if absent != nil {
		s.remark(rules.MissingField.On(object, "signed without "+absent[0]).Of("signed").
			Sayf("A signed trust manifest needs %s, or it could be replayed for another entry or time.",
				text.QuotedList(absent)).
			Fixf("Add %s, and sign again.", text.List(examples)))
	}
}

// checkSubject checks that a manifest's subject is its entry, in the named members.
func checkSubject(s shape, manifest, entry jsondoc.Value, names ...string) {
	subject := manifest.Get("subject")
	if !subject.Is(anObject) {
		return
	}
	for _, name := range names {
		stated, own := subject.Get(name).Scalar(), entry.Get(name).Scalar()
		// The subject has a version exactly if the entry has; the earliest subjects had neither it nor an identifier.
		bound := name == "version" && subject.Has("identifier") ||
			stated != "" && (own != "" || name == "version" || name == "url")
		if !bound || stated == own {
			continue
		}
		fault := rules.WrongValue.On(subject, "subject is another entry").Of("subject."+name).
			Set(name, jsondoc.Quote(own)).
			Sayf("The manifest's subject is not this entry: its %s is %s, the entry's is %s.", name,
				text.Quote(stated), text.Quote(own))
		if own == "" {
			fault = fault.Remove(name)
		}
		if manifest.Has("signature") {
			fault = fault.And("Then sign again.")
		}
		s.remark(fault)
	}
}

func checkAlignment(s shape, identity, entry jsondoc.Value) {
	identifier := entry.Get("identifier").Text()
	if identifier != "" && identity.Text() != "" && identity.Text() != identifier {
		s.only(first).remark(rules.IdentityMismatch.On(identity, "identity is not the entry").Of("first-draft").
			Sayf(`In the draft that has "mediaType", a manifest's identity must be the entry's identifier.`).
			Fixf(`Move to today's revision, with "type" in place of "mediaType".`))
	}
	publisher := (&Entry{Identifier: identifier}).Publisher()
	domain := address.Host(address.OfIdentity(identity.Text()))
	if !strings.Contains(publisher, ".") || domain == "" || address.Related(domain, publisher) {
		return
	}
	s.only(v10 | ard).report(rules.IdentityMismatch.On(identity, "identity of "+domain).
		Sayf("The manifest's identity is of %s, and the identifier names the publisher %s.", domain, publisher).
		Fixf("Use an identity on %s, or name %s in the identifier.", publisher, domain))
}
