#include "mail_server.h"

#include <arpa/inet.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <optional>
#include <stdexcept>

namespace millrace::testing {
namespace {

class Line {
 public:
  explicit Line(int socket) : stream_(BIO_new_socket(socket, BIO_CLOSE), BIO_free_all) {}

  void encrypt(const std::filesystem::path& certificate) {
    const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str());
    SSL_CTX_use_PrivateKey_file(context.get(), certificate.c_str(), SSL_FILETYPE_PEM);
    stream_.reset(BIO_push(BIO_new_ssl(context.get(), 0), stream_.release()));
    is_encrypted = true;
  }

  // Only CRLF ends a line, so a bare CR or LF shows in it.
  std::optional<std::string> read() {
    std::string line;
    for (char byte = 0; !line.ends_with("\r\n"); line += byte) {
      if (BIO_read(stream_.get(), &byte, 1) != 1) return std::nullopt;
    }
    return line.substr(0, line.size() - 2);
  }

  void write(const std::string& text) { BIO_puts(stream_.get(), (text + "\r\n").c_str()); }

  bool is_encrypted = false;

 private:
  std::unique_ptr<BIO, decltype(&BIO_free_all)> stream_;
};

std::string reply_to(const std::string& command, const MailServer::Options& options, bool is_encrypted) {
  for (const auto& [start, reply] : options.replies) {
    if (command.starts_with(start)) return reply;
  }
  if (command.starts_with("EHLO")) {
    return std::string("250-test\r\n") + (options.certificate.empty() || is_encrypted ? "" : "250-STARTTLS\r\n") +
           "250 AUTH PLAIN";
  }
  const std::map<std::string, std::string> replies{{"STAR", "220 go"}, {"AUTH", "334 "},   {"MAIL", "250 ok"},
                                                   {"RCPT", "250 ok"}, {"DATA", "354 go"}, {".", "250 ok"},
                                                   {"QUIT", "221 bye"}};
  const auto known = replies.find(command.substr(0, 4));
  return known == replies.end() ? "235 welcome" : known->second;
}

}  // namespace

MailServer::MailServer(Options options)
    : options_(std::move(options)), listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  std::signal(SIGPIPE, SIG_IGN);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_, generic, size) != 0 || ::listen(listener_, 1) != 0 ||
      ::getsockname(listener_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this] { serve(); });
}

MailServer::~MailServer() {
  session();
  ::close(listener_);
}

const MailServer::Session& MailServer::session() {
  ::shutdown(listener_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  return session_;
}

void MailServer::serve() {
  const int socket = ::accept(listener_, nullptr, nullptr);
  if (socket < 0) return;
  Line line(socket);
  if (options_.starts_with_tls) line.encrypt(options_.certificate);
  line.write("220 test");
  bool in_data = false;
  while (const auto text = line.read()) {
    if (in_data && *text != ".") {
      session_.data.push_back(*text);
      continue;
    }
    session_.commands.push_back(*text);
    if (!line.is_encrypted) session_.open_lines.push_back(*text);
    const std::string reply = reply_to(*text, options_, line.is_encrypted);
    line.write(reply);
    in_data = reply.starts_with("354");
    if (reply.starts_with("220")) line.encrypt(options_.certificate);
  }
}

}  // namespace millrace::testing
