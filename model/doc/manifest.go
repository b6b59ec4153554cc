package doc

import (
	"cmp"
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

// readManifests reads the manifests on holder, which is entry or, if that is absent, a host.
func readManifests(check shape, holder, entry jsondoc.Value) (all []Manifest) {
	if single := check.typed(holder, "trustManifest", jsondoc.Object); single.Exists() {
		all = append(all, readManifest(check, single, entry, "identity"))
	}
	check = check.only(rules.AICatalog)
	for _, v := range check.list(holder, "trustManifests", jsondoc.Object) {
		if len(all) == limits.Signatures {
			check.add(rules.OverLimit.At(v.Place(), "too many manifests").
				Sayf("There are more trust manifests here than the limit of %d; the rest are not checked.", limits.Signatures).Fixf("Keep each contributor's latest manifest only."))
			break
		}
		all = append(all, readManifest(check, v, entry, "contributor"))
	}
	return all
}

func readManifest(check shape, v, entry jsondoc.Value, who string) Manifest {
	m := Manifest{Identity: v.First("identity", "contributor").Text(), Signature: trust.OfManifest(v, entry)}
	if check.typed(v, who, jsondoc.String); !v.Has("identity", "contributor") {
		check.require(v, "trust manifest", who)
	}
	for _, a := range check.list(v, "attestations", jsondoc.Object) {
		check.require(a, "attestation", "type", "uri")
		m.Claims = append(m.Claims, Fact{"attestation", a.Get("type").Text() + "  " + text.Clip(a.Get("uri").Text(), 200)})
	}
	for _, p := range check.list(v, "provenance", jsondoc.Object) {
		check.require(p, "provenance link", "relation", "sourceId")
		m.Claims = append(m.Claims, Fact{"provenance", p.Get("relation").Text() + "  " + p.Get("sourceId").Text()})
	}
	if schema := v.Get("trustSchema"); schema.Exists() {
		m.Claims = append(m.Claims, Fact{"trust schema", cmp.Or(schema.Get("identifier").Text(), "unnamed")})
	}
	if entry.Exists() {
		digest := v.Get("subject").Get("digest")
		m.Digest, _ = trust.ParseDigest(digest.Text()) // if it matters, the signature reports it
		m.DigestAt = digest.Place()
		checkAlignment(check, v.Get("identity"), entry)
	}
	return m
}

func checkAlignment(check shape, identity, entry jsondoc.Value) {
	publisher := (&Entry{Identifier: entry.Get("identifier").Text()}).Publisher()
	domain := address.Host(address.OfIdentity(identity.Text()))
	if !strings.Contains(publisher, ".") || domain == "" || address.Related(domain, publisher) {
		return
	}
	check.add(rules.IdentityMismatch.At(identity.Place(), "identity of "+domain).Breaking(rules.AICatalog|rules.ARD).
		Sayf("The manifest's identity is of %s, and the identifier names the publisher %s.", domain, publisher).
		Fixf("Use an identity on %s, or name %s in the identifier.", publisher, domain))
}

// digest reads an object's digest member.
func (s shape) digest(object jsondoc.Value) trust.Digest {
	member := s.typed(object, "digest", jsondoc.String)
	if !member.Exists() {
		return ""
	}
	digest, err := trust.ParseDigest(member.Text())
	if err != nil {
		s.report(rules.WrongValue.At(member.Place(), "unusable digest").
			Sayf("The digest %s cannot be checked: %v.", text.Quote(member.Text()), err).Fixf(`Write "sha256:" and the 64 hex digits of the document's SHA-256.`))
	}
	return digest
}
