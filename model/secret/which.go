// Package secret keeps what the user has entrusted to a run out of everything that a site says.
package secret

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Shortest is the length below which a value occurs in texts by chance, and so is left alone there.
const Shortest = 6

var (
	tellingName = regexp.MustCompile(`(?i)auth|key|token|secret|pass|sig`)
	opaqueValue = regexp.MustCompile(`^[^ .]{20,}$`)
)

func isSecret(name, value string) bool {
	return value != "" && (tellingName.MatchString(name) || opaqueValue.MatchString(value))
}

// InHeader returns the secrets among a request's headers.
func InHeader(header http.Header) (secrets []string) {
	for name, values := range header {
		for _, value := range values {
			if name == "Cookie" {
				secrets = append(secrets, inCookie(value)...)
			} else if isSecret(name, value) {
				secrets = append(secrets, inCredential(value)...)
			}
		}
	}
	return secrets
}

func inCookie(line string) (secrets []string) {
	for cookie := range strings.SplitSeq(line, ";") {
		name, value, named := strings.Cut(cookie, "=")
		if !named {
			value = name
		}
		value = strings.Trim(value, `" `)
		decoded, _ := url.PathUnescape(value)
		secrets = append(secrets, value, decoded)
	}
	return secrets
}

var schemes = []string{"basic", "bearer", "dpop", "token", "apikey", "api-key", "key"}

// inCredential leaves a scheme such as Bearer standing, since it says what was blanked.
func inCredential(value string) []string {
	scheme, rest, _ := strings.Cut(value, " ")
	scheme, rest = strings.ToLower(scheme), strings.TrimSpace(rest)
	if len(rest) < Shortest || !slices.Contains(schemes, scheme) {
		return []string{value, rest}
	}
	pair, err := base64.StdEncoding.DecodeString(rest)
	if scheme != "basic" || err != nil {
		return []string{rest}
	}
	user, password, _ := strings.Cut(string(pair), ":")
	return []string{rest, cmp.Or(password, user)}
}

var parameter = regexp.MustCompile(`[^?&;#]+`)

// InQuery returns a URL without the secrets in its query and fragment, however short, and those secrets.
func InQuery(link string) (shown string, secrets []string) {
	start := strings.IndexAny(link, "?#")
	if start < 0 {
		return link, nil
	}
	return link[:start] + parameter.ReplaceAllStringFunc(link[start:], func(pair string) string {
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", pair
		}
		decoded, err := url.PathUnescape(value)
		if err != nil {
			decoded = value
		}
		if !isSecret(name, decoded) {
			return pair
		}
		secrets = append(secrets, decoded, strings.ReplaceAll(decoded, "+", " "))
		return strings.TrimSuffix(pair, value) + word
	}), secrets
}
