package web

import (
	"net/http"
	"strconv"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
)

func outcomeOf(cause model.Cause, connected bool) pace.Outcome {
	switch {
	case cause == model.Unfinished:
		return pace.Abandoned
	case cause == model.TimedOut:
		return pace.Silent
	case cause == model.Dropped || cause == model.LookupFailed:
		return pace.Refused
	case !connected:
		return pace.Unreachable
	}
	return pace.Answered
}

func resultOf(response *http.Response) pace.Result {
	result := pace.Result{Outcome: pace.Answered, Status: response.StatusCode}
	switch {
	case !model.MayBeLoad(result.Status) && result.Status != http.StatusTooManyRequests:
		return result
	case model.ReadHeaders(response.Header).Challenge: // waiting does not get past a bot wall
		return result
	case result.Status == http.StatusTooManyRequests:
		result.Outcome = pace.Throttled
	default:
		result.Outcome = pace.Refused
	}
	result.RetryAfter = retryAfter(response.Header)
	return result
}

// retryAfter returns how long a server asks to be left alone, or 0.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
