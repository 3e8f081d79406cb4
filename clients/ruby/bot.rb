#!/usr/bin/env ruby
# Takes a seat in a match of any game and plays it at random. On Debian it needs ruby-grpc and ruby-grpc-tools.
# It prints its receipts, for `gnomes verify --receipts`.
%w[digest json openssl securerandom tmpdir].each { require _1 }

abort "usage: ruby bot.rb HOST:PORT MATCH_ID INVITE" unless ARGV.size == 3
address, match_id, invite = ARGV

Dir.mktmpdir do |stubs|
  protos = File.expand_path("../../proto", __dir__)
  files = Dir.glob("gnome_api/**/*.proto", base: protos)
  system("grpc_tools_ruby_protoc", "-I#{protos}", "--ruby_out=#{stubs}", "--grpc_out=#{stubs}", *files, exception: true)
  $LOAD_PATH << stubs
  require "gnome_api/v1/match_service_services_pb"
end
Api = GnomeApi::V1
server = Api::MatchService::Stub.new(address, :this_channel_is_insecure)

# A request that is built outside the block keeps its request_id, so retrying it is idempotent.
def with_retries(tries = 60)
  yield
rescue GRPC::Unavailable
  (tries -= 1).positive? ? sleep(0.5) : raise
  retry
end

# A join is not signed, so its receipt notes what was sent. `gnomes verify` warns if the log differs.
def print_receipt(receipt, **notes)
  fields = receipt.to_h.slice(:match_id, :seq, :hash, :signature, :host_key)
  $stdout.syswrite("#{fields.merge(notes).to_json}\n")
end

begin
  header = with_retries { server.get_match(Api::GetMatchRequest.new(match_id:)) }.header
  key = OpenSSL::PKey.generate_key("ED25519")
  join = Api::JoinMatchRequest.new(
    request_id: SecureRandom.uuid, match_id:, invite:, name: "Ruby", header_hash: Digest::SHA256.hexdigest(header),
    entropy: JSON.parse(header)["seed_source"] == "host" ? SecureRandom.hex(32) : "",
    public_key: key.public_to_der[-32..].unpack1("H*")
  )
  joined = with_retries { server.join_match(join) }
  print_receipt joined.receipt, entropy: join.entropy, public_key: join.public_key
  metadata = { "authorization" => "Bearer #{joined.seat_token}" }

  after_seq = 0
  with_retries do
    server.watch_match(Api::WatchMatchRequest.new(match_id:, after_seq:), metadata:).each do |response|
      next unless response.update # Anything else is a heartbeat.

      after_seq, prompt = response.update.seq, response.update.snapshot.prompt
      next unless (text = prompt&.choices&.to_a&.sample&.text) # Only the prompted seat is sent choices.

      signature = key.sign(nil, "gnome/1/move/#{prompt["hash"]}/#{joined.seat}/#{text}").unpack1("H*")
      move = Api::SubmitCommandRequest.new(request_id: SecureRandom.uuid, match_id:, prompt_id: prompt.id, text:, signature:)
      print_receipt with_retries { server.submit_command(move, metadata:) }.receipt
    rescue GRPC::Aborted, GRPC::FailedPrecondition => e
      warn e.details # A time-out or a pause came first. The stream says what is next.
    end
  end
rescue GRPC::BadStatus => e
  abort e.details
end
