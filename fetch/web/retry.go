package web

import (
	"net/http"

	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
)

// maxBounces is how often an HTTP/2 connection may hand a request back, before HTTP/1.1 is used for it.
const maxBounces = 2

// retry repeats a request for as long as its host's pace says that its failure does not stand.
func retry(next http.RoundTripper) http.RoundTripper {
	return layer(func(request *http.Request) (*http.Response, error) {
		c := callOf(request)
		response, err := next.RoundTrip(request)
		for bounces := 0; c.again; {
			last := c.attempt
			switch last.outcome {
			case pace.Short:
			case pace.Bounced:
				bounces++
			default:
				if c.retrying != nil {
					c.retrying()
				}
			}
			reset := last.multiplexed && last.outcome == pace.Refused && err != nil
			c.attempt = attempt{http1: reset || bounces >= maxBounces}
			nextResponse, nextErr := next.RoundTrip(rewound(request))
			if c.denied != nil && c.denied.Cause != model.Unfinished && last.outcome != pace.Bounced {
				break // others have failed alike, so the latest try stands
			}
			response, err = nextResponse, nextErr
		}
		return response, err
	})
}

func rewound(request *http.Request) *http.Request {
	if request.GetBody == nil {
		return request
	}
	again := *request
	again.Body, _ = request.GetBody() // the bodies sent here are all in memory
	return &again
}
