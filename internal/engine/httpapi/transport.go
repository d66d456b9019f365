package httpapi

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"strings"

	"hiregate/fault"
)

// serveRequest follows the GraphQL over HTTP specification.
func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), h.cfg.RequestTimeout)
	defer cancel()

	media, ok := negotiate(r.Header["Accept"])
	if !ok {
		h.write(w, r, plainJSON, h.refuseUnread(ctx, r,
			fault.New(notAcceptable, "Accept must allow application/graphql-response+json or application/json")))
		return
	}
	c := h.callerOf(r)
	release := func() {}
	defer func() { release() }()
	requests, batched, err := h.readRequests(w, r, func(text []byte) (err error) {
		release, err = h.fair.hold(h.gate.keyOf(c), text)
		return err
	})
	if err != nil {
		h.write(w, r, media, h.refuseUnread(ctx, r, err))
		return
	}
	// In order and one at a time: a batch holds no more of the pool than a single request does.
	replies := make([]reply, len(requests))
	used := 0
	for i := range requests {
		requests[i].retryHeader, requests[i].position = r.Header.Values(RetryHeader), i
		replies[i] = h.answer(ctx, c, &requests[i], r, used)
		used += replies[i].size()
		defer h.fair.holdReply(h.gate.keyOf(c), replies[i])()
	}
	if batched {
		h.writeBatch(w, r, media, replies)
	} else {
		h.write(w, r, media, replies[0])
	}
}

func (h *Handler) refuseUnread(ctx context.Context, r *http.Request, err error) reply {
	ctx, observed := h.observe(ctx, r.Header)
	result := h.refuse(ctx, err)
	observed.finish(result.errors)
	return result
}

func (h *Handler) answer(ctx context.Context, c caller, req *request, r *http.Request, used int) (result reply) {
	ctx, observed := h.observe(ctx, r.Header)
	defer func() {
		if value := recover(); value != nil {
			result = h.refuse(ctx, recovered(ctx, value))
		}
		observed.finish(result.errors)
	}()
	entered, p, leave, err := h.prepare(ctx, c, req, r.Method)
	defer leave()
	if err == nil {
		result = h.execute(entered, p, used)
	}
	if h.misguessed != nil && h.misguessed(entered) {
		// The rates have been charged already.
		leave()
		entered, leave, err = h.enter(ctx, entry{caller: c, identify: h.gate.entering(true), cost: p.cost, spanned: true})
		defer leave()
		if err == nil {
			result = h.execute(entered, p, used)
		}
	}
	if err != nil {
		return h.refuse(entered, err)
	}
	return result
}

// readRequests asks reserve before it decodes a text.
func (h *Handler) readRequests(w http.ResponseWriter, r *http.Request, reserve func(text []byte) error) (requests []request, batched bool, err error) {
	limit := int64(h.cfg.MaxBodyBytes)
	if r.ContentLength > limit || int64(len(r.URL.RawQuery)) > limit {
		return nil, false, h.tooLarge()
	}
	switch r.Method {
	case http.MethodGet:
		if err := reserve([]byte(r.URL.RawQuery)); err != nil {
			return nil, false, err
		}
		req, err := decodeQueryString(r.URL.RawQuery)
		return []request{req}, false, err
	case http.MethodPost:
	default:
		return nil, false, fault.New(methodNotAllowed, "send GraphQL requests with GET or POST")
	}
	if !isJSON(r.Header.Get("Content-Type")) {
		return nil, false, fault.New(unsupportedMediaType, "Content-Type must be application/json, in UTF-8")
	}
	body := getBuffer()
	defer putBuffer(body)
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit)); err != nil {
		if errors.As(err, new(*http.MaxBytesError)) {
			return nil, false, h.tooLarge()
		}
		return nil, false, fault.New(badRequest, "the body could not be read to its end")
	}
	if err := reserve(body.Bytes()); err != nil {
		return nil, false, err
	}
	return decodeBody(body.Bytes(), h.cfg.MaxBatch)
}

func (h *Handler) tooLarge() error {
	refusal := fault.New(requestTooLarge, "the request is larger than %d bytes (max-body-bytes)", h.cfg.MaxBodyBytes)
	refusal.Limit = "max-body-bytes"
	return refusal
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	media, parameters, err := mime.ParseMediaType(contentType)
	charset := strings.ToLower(parameters["charset"])
	return err == nil && media == "application/json" && (charset == "" || charset == "utf-8" || charset == "utf8")
}
