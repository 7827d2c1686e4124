// Only server.cc includes this.
#ifndef URLSIEVE_TOOLS_SERVE_REQUEST_PARSER_H_
#define URLSIEVE_TOOLS_SERVE_REQUEST_PARSER_H_

#include <boost/beast/http/basic_parser.hpp>
#include <cstdint>
#include <string>
#include <string_view>

#include "serve/http.h"

namespace urlsieve::cli::serve {

// Beast's parser, filling a Request. It pauses after the headers.
class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  static constexpr uint32_t kMaxHeaderBytes = 64 << 10;

  // The server applies each endpoint's limit on bodies.
  explicit RequestParser(Request& request) : request_(request) {
    request_.headers.clear();
    header_limit(kMaxHeaderBytes);
    body_limit(UINT64_MAX);
  }

  bool is_head() const { return is_head_; }
  bool is_http_1_0() const { return is_http_1_0_; }

 private:
  using Error = boost::beast::error_code;
  using Text = boost::beast::string_view;

  void on_request_impl(boost::beast::http::verb /*verb*/, Text method,
                       Text target, int version, Error& /*error*/) override {
    is_head_ = method == "HEAD";
    is_http_1_0_ = version == 10;
    request_.method = std::string_view(is_head_ ? "GET" : method);
    request_.target = std::string_view(target);
  }

  void on_field_impl(boost::beast::http::field /*field*/, Text name, Text value,
                     Error& /*error*/) override {
    const bool is_trailer = is_header_done();
    if (!is_trailer) request_.headers.emplace_back(name, value);
  }

  size_t on_body_impl(Text bytes, Error& /*error*/) override {
    request_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  size_t on_chunk_body_impl(uint64_t /*left*/, Text bytes,
                            Error& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int, Text, int, Error&) override {}
  void on_header_impl(Error&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}

  Request& request_;
  bool is_head_ = false;
  bool is_http_1_0_ = false;
};

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_REQUEST_PARSER_H_
