package sandbox

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"strings"
	"time"
)

// authority signs a certificate for whatever host is asked for. Its key lives in memory for one run.
type authority struct {
	key  ed25519.PrivateKey
	root *x509.Certificate
}

func newAuthority() (*authority, error) {
	_, key, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "cardwalk sandbox"}, IsCA: true, BasicConstraintsValid: true,
		KeyUsage:  x509.KeyUsageCertSign,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	root, err := x509.ParseCertificate(der)
	return &authority{key, root}, err
}

// certificate gives a host whose name starts with "expired." one that has.
func (a *authority) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	template := &x509.Certificate{
		DNSNames: []string{hello.ServerName}, NotBefore: a.root.NotBefore, NotAfter: a.root.NotAfter,
	}
	if strings.HasPrefix(hello.ServerName, "expired.") {
		template.NotBefore = time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC)
		template.NotAfter = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.root, a.key.Public(), a.key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: a.key}, err
}
