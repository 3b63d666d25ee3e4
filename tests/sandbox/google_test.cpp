#include <openssl/pem.h>

#include "base/base64.h"
#include "bigquery_test.h"

namespace millrace::sandbox::bigquery {
namespace {

using namespace std::chrono_literals;

std::string sign(const std::string& pem, const std::string& text) {
  const std::shared_ptr<BIO> source(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  const std::shared_ptr<EVP_PKEY> key(PEM_read_bio_PrivateKey(source.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::size_t size = EVP_PKEY_get_size(key.get());
  std::string signature(size, '\0');
  EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get());
  EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                 reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return signature;
}

struct GoogleTokens : BigQueryTest {
  std::string assertion(const json& changes = json::object()) {
    const json key = json::parse(google.service_account_key());
    json claims{{"iss", key["client_email"]},
                {"aud", "https://oauth2.googleapis.com/token"},
                {"scope", "https://www.googleapis.com/auth/bigquery"},
                {"iat", now},
                {"exp", now + 3600}};
    claims.update(changes);
    const auto text = to_base64(R"({"alg":"RS256","typ":"JWT"})") + '.' + to_base64(claims.dump());
    return text + '.' + to_base64(sign(key["private_key"], text));
  }

  // Returns the error, or "none" after taking the token into use.
  std::string use(const Answer& answer) {
    token = answer.body().value("access_token", token);
    return answer.body().value("error", "none");
  }

  std::string trade(const std::string& jwt) {
    return use(
        accounts.post("/token", {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"}, {"assertion", jwt}}));
  }

  int api_status() { return call("GET", "datasets/d").status; }

  GoogleSandbox& google = sandbox.google();
  GraphClient accounts{"http://" + google.metadata_host()};
  std::int64_t now = clock.now().time_since_epoch() / 1s;
};

TEST_F(GoogleTokens, AnAssertionMustBeSignedTimelyAndInScope) {
  const auto good = assertion();
  const auto other = assertion({{"iat", now + 1}});
  EXPECT_EQ(trade(good.substr(0, good.rfind('.')) + other.substr(other.rfind('.'))), "invalid_grant");
  for (const json& mistake : {json{{"iss", "nobody"}}, json{{"aud", "elsewhere"}}, json{{"exp", now + 3601}},
                              json{{"iat", now + 900}}, json{{"iat", now - 4000}, {"exp", now - 900}}}) {
    EXPECT_EQ(trade(assertion(mistake)), "invalid_grant") << mistake;
  }
  EXPECT_EQ(trade(assertion({{"scope", "bigquery"}})), "invalid_scope");
  EXPECT_EQ(trade(assertion({{"scope", "https://www.googleapis.com/auth/adwords"}})), "none");
  EXPECT_EQ(api_status(), 403);

  EXPECT_EQ(trade(assertion({{"iat", now + 300}})), "none");
  EXPECT_EQ(api_status(), 200);
  clock.advance(1h);
  EXPECT_EQ(api_status(), 401);
  google.revoke_credentials();
  EXPECT_EQ(trade(good), "invalid_grant");
}

TEST_F(GoogleTokens, ARefreshTokenNeedsItsSecretAndCanBeRevoked) {
  auto form = json::parse(google.authorized_user_file()).get<TextMap>();
  form["grant_type"] = "refresh_token";
  auto without_secret = form;
  without_secret.erase("client_secret");
  EXPECT_EQ(use(accounts.post("/token", without_secret)), "invalid_request");
  google.revoke_access_tokens();
  EXPECT_EQ(api_status(), 401);
  EXPECT_EQ(use(accounts.post("/token", form)), "none");
  EXPECT_EQ(api_status(), 200);
  accounts.post("/revoke", {{"token", form["refresh_token"]}});
  EXPECT_EQ(use(accounts.post("/token", form)), "invalid_grant");
}

TEST_F(GoogleTokens, TheMetadataServerNeedsItsHeader) {
  const std::string path = "/computeMetadata/v1/instance/service-accounts/default/token";
  EXPECT_EQ(client.get(kApi + "datasets/d").status, 401);
  EXPECT_EQ(accounts.get(path).status, 403);
  google.revoke_access_tokens();
  EXPECT_EQ(use(accounts.send("GET", path, {{"Metadata-Flavor", "Google"}}, "")), "none");
  EXPECT_EQ(api_status(), 200);
}

}  // namespace
}  // namespace millrace::sandbox::bigquery
