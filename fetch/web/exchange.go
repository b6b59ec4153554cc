package web

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Terms are those of a conversation with one endpoint, in a protocol of its own.
type Terms struct {
	Endpoint model.Ref
	ReadOnly bool // its POSTs change nothing, and so may be sent again
	Patient  bool // once a request is on the wire, it is for the sender to say how long a silence may last
}

type conversation struct {
	Terms
	next      http.RoundTripper
	isPrivate atomic.Bool // the endpoint has answered from a private address
}

// CameFromPrivate reports whether a response that an Exchange got came from a private address.
func CameFromPrivate(response *http.Response) bool {
	return callOf(response.Request).reach == privateOnly
}

// Exchange makes one request, and describes its answer up to the body. The response is nil if there is no answer.
// url is the request's URL as it is shown.
type Exchange func(request *http.Request, url string) (*http.Response, *model.Response)

// Exchange returns one that goes through the same layers as the source's own requests. It follows no redirect.
func (s *Source) Exchange(terms Terms) Exchange {
	c := &conversation{Terms: terms, next: s.transport}
	return func(request *http.Request, url string) (*http.Response, *model.Response) {
		call := &call{}
		response, err := c.roundTrip(request, call)
		r := &model.Response{
			URL: url, Content: &doc.Content{}, Credentials: call.sent != nil, Private: call.reach == privateOnly,
		}
		r.Exchange = s.describe(call, url, request.Header, response)
		r.HostRecovered = call.link != nil && call.link.host.Recovered()
		if err != nil {
			r.Failure = s.client.classify(request.Context(), request.URL.Hostname(), err)
			return nil, r
		}
		r.Status, r.Headers = response.StatusCode, model.ReadHeaders(s.client.Secrets.Header(response.Header, url))
		return response, r
	}
}

// Client returns an ordinary HTTP client that makes its requests by an exchange.
func (x Exchange) Client() *http.Client {
	return &http.Client{Transport: layer(func(request *http.Request) (*http.Response, error) {
		response, r := x(request, request.URL.String())
		if response == nil {
			return nil, r.Failure
		}
		if response.Request == request { // it has not been through the layers
			answered := &call{}
			if r.Private {
				answered.reach = privateOnly
			}
			response.Request = request.WithContext(answered.in(request.Context()))
		}
		return response, nil
	})}
}

func (c *conversation) roundTrip(original *http.Request, call *call) (*http.Response, error) {
	url, err := address.Parse(original.URL.String()) // the layers compare origins, so each needs its one spelling
	if err != nil || url.Scheme == "" {
		return nil, failuref(model.BadRedirect, "it leads to a URL that is not http or https")
	}
	request := original.WithContext(original.Context())
	request.URL, request.Host = url, ""
	isEndpoint := address.Origin(url.String()) == address.Origin(c.Endpoint.URL)
	// What an answer names, such as its metadata, may be private only if that answer was.
	mayBePrivate := c.Endpoint.Private && isEndpoint || c.isPrivate.Load()
	atHome := true
	if via := request.Response; via != nil {
		mayBePrivate, atHome = CameFromPrivate(via), callOf(via.Request).atHome
	}
	response, err := c.send(request, call, publicOnly, atHome)
	if failure, ok := errors.AsType[*model.Failure](err); ok && failure.Cause == model.PrivateAddress && mayBePrivate {
		response, err = c.send(rewound(request), call, privateOnly, atHome)
		if err == nil && isEndpoint {
			c.isPrivate.Store(true)
		}
	}
	return response, err
}

func (c *conversation) send(original *http.Request, course *call, r reach, atHome bool) (*http.Response, error) {
	readOnly := original.Method == http.MethodGet || c.ReadOnly && original.Method == http.MethodPost
	*course = call{reach: r, atHome: atHome, urgent: true, readOnly: readOnly, patient: c.Patient}
	request := original.Clone(course.in(original.Context()))
	request.Header.Set("User-Agent", UserAgent())
	request.Header.Del("Referer")
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Request = request
	response.Body = limitedBody{io.LimitReader(response.Body, limits.DocumentBytes), response.Body}
	return response, nil
}

type limitedBody struct {
	io.Reader
	io.Closer
}
