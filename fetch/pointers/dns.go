package pointers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/miekg/dns"

	"github.com/cardwalk/cardwalk/fetch/descriptors"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

// Question is one DNS name at which a catalog or a registry may be announced.
type Question struct {
	Route    model.Route
	Name     string
	Registry bool
}

// Answer is the URLs that a question's records name. Those of an SVCB record for entries are bare origins.
type Answer struct {
	Pointers   []Pointer
	Problem    string
	Unanswered bool // it was asked, in vain
}

// Questions returns what to ask about a domain.
func Questions(domain string) []Question {
	return []Question{
		{model.DNSTXT, "_catalog._agents." + domain, false},
		{model.DNSSRV, "_search._agents." + domain, true},
		{model.DNSSVCB, "_entries._agents." + domain, false},
		{model.DNSSVCB, "_search._agents." + domain, true},
		{model.DNSSVCB, "_index._agents." + domain, true},
	}
}

// LookUp returns what the network's DNS server answers.
func (q Question) LookUp(ctx context.Context, network web.Network) (answer Answer) {
	err := descriptors.WaitOut(ctx, func() (err error) {
		answer.Pointers, err = q.lookUp(ctx, network)
		return err
	})
	if lookup, ok := errors.AsType[*net.DNSError](err); errors.Is(err, errNoServer) {
		answer.Problem = err.Error()
	} else if err != nil && (!ok || !lookup.IsNotFound) {
		answer.Problem, answer.Unanswered = "the DNS server gave no answer", true
	}
	// Servers shuffle their records.
	slices.SortFunc(answer.Pointers, func(a, b Pointer) int { return strings.Compare(a.URL, b.URL) })
	return answer
}

func (q Question) lookUp(ctx context.Context, network web.Network) (found []Pointer, err error) {
	switch name := q.Name + "."; q.Route {
	case model.DNSTXT:
		return lookUpTXT(ctx, network.Resolver(), name)
	case model.DNSSRV:
		_, records, err := network.Resolver().LookupSRV(ctx, "", "", name)
		for _, r := range records {
			written := fmt.Sprint(name, " SRV ", r.Priority, " ", r.Weight, " ", r.Port, " ", r.Target)
			found = appendOrigin(found, r.Target, r.Port, written)
		}
		return found, err
	default:
		return lookUpSVCB(ctx, network.DNSServer, name)
	}
}

func lookUpTXT(ctx context.Context, resolver *net.Resolver, name string) (found []Pointer, err error) {
	records, err := resolver.LookupTXT(ctx, name)
	for _, record := range records {
		for field := range strings.FieldsSeq(record) {
			if key, url, _ := strings.Cut(field, "="); strings.EqualFold(key, "url") {
				found = append(found, Pointer{URL: strings.Trim(url, `";`), Written: name + ` TXT "` + record + `"`})
			}
		}
	}
	return found, err
}

func appendOrigin(found []Pointer, target string, port uint16, written string) []Pointer {
	target = strings.TrimSuffix(target, ".")
	if target == "" {
		return found // "." says that there is no such service
	}
	return append(found, Pointer{URL: "https://" + net.JoinHostPort(target, strconv.Itoa(int(port))), Written: written})
}

var errNoServer = errors.New("not asked: name a DNS server with --dns-server")

// lookUpSVCB goes past the standard resolver, which cannot ask for this type.
func lookUpSVCB(ctx context.Context, server, name string) (found []Pointer, err error) {
	if server == "" {
		config, err := dns.ClientConfigFromFile("/etc/resolv.conf")
		if descriptors.Short(err) {
			return nil, err
		}
		if err != nil || len(config.Servers) == 0 {
			return nil, errNoServer
		}
		server = net.JoinHostPort(config.Servers[0], config.Port)
	}
	reply, err := exchange(ctx, server, new(dns.Msg).SetQuestion(name, dns.TypeSVCB).SetEdns0(1232, false))
	if err != nil {
		return nil, err
	}
	if reply.Rcode != dns.RcodeSuccess && reply.Rcode != dns.RcodeNameError {
		return nil, errors.New(dns.RcodeToString[reply.Rcode])
	}
	for _, record := range reply.Answer {
		svcb, ok := record.(*dns.SVCB)
		if !ok {
			continue
		}
		port := uint16(443)
		for _, parameter := range svcb.Value {
			if p, ok := parameter.(*dns.SVCBPort); ok {
				port = p.Port
			}
		}
		written := name + " SVCB " + strings.TrimPrefix(svcb.String(), svcb.Hdr.String())
		if svcb.Target == "." && svcb.Priority > 0 { // RFC 9460, section 2.5.2
			svcb.Target = svcb.Hdr.Name
		}
		found = appendOrigin(found, svcb.Target, port, written)
	}
	return found, nil
}

// exchange asks until ctx ends, since a datagram may be lost.
func exchange(ctx context.Context, server string, query *dns.Msg) (*dns.Msg, error) {
	client := &dns.Client{Timeout: time.Second}
	conn, err := client.DialContext(ctx, server)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for {
		reply, _, err := client.ExchangeWithConnContext(ctx, query, conn)
		if timeout, ok := errors.AsType[net.Error](err); !ok || !timeout.Timeout() || ctx.Err() != nil {
			return reply, err
		}
	}
}
