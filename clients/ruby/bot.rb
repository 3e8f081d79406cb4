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
  require "google/rpc/error_details_pb"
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

# Stops unless the host signed the receipt, and it states what was `sent`. An older server states nothing.
# A join is not signed by its seat, so its receipt also has `notes` of what was sent.
def keep_receipt(receipt, terms, sent = "", **notes)
  fields = receipt.to_h.reject { |_, value| value == "" || value.nil? }
  entry = "#{terms["match_id"]}/#{receipt.seq}/#{receipt["hash"]}"
  signed = { "receipt/#{entry}" => receipt.signature }
  signed["command/#{entry}/#{sent}"] = receipt.command_signature if fields[:command] || fields[:command_signature]
  signed["end/#{entry}"] = receipt.end_signature if fields[:end_signature]
  host = OpenSSL::PKey.read(["302a300506032b6570032100#{terms["host_key"]}"].pack("H*")) # An Ed25519 key in DER.
  sound = signed.all? { |message, signature| host.verify(nil, [signature].pack("H*"), "gnome/1/#{message}") }
  abort "The host's receipt for entry #{receipt.seq} is not for what was sent." unless sound && ["", sent].include?(receipt.command)
  $stdout.syswrite("#{fields.merge(notes).to_json}\n")
rescue SystemCallError => e
  warn "A receipt could not be saved: #{e.message}. Play goes on."
end

# Returns the host's signed note of when a late move arrived, if the refusal has one.
def late_note(refusal, move, seat, terms)
  details = refusal.to_rpc_status&.details&.first&.unpack(Google::Rpc::ErrorInfo)&.metadata
  return unless details && details["command_signature"]

  Api::Receipt.new(
    match_id: move.match_id, host_key: terms["host_key"], seq: details["closed_by_seq"].to_i, hash: details["closed_by_hash"],
    signature: details["signature"], command_signature: details["command_signature"],
    command: "#{seat}/late/#{move.prompt_id}/#{details["arrived_at"]}/#{Digest::SHA256.hexdigest(move.text)}"
  )
end

begin
  header = with_retries { server.get_match(Api::GetMatchRequest.new(match_id:)) }.header
  terms = JSON.parse(header)
  key = OpenSSL::PKey.generate_key("ED25519")
  join = Api::JoinMatchRequest.new(
    request_id: SecureRandom.uuid, match_id:, invite:, name: "Ruby", header_hash: Digest::SHA256.hexdigest(header),
    entropy: terms["seed_source"] == "host" ? SecureRandom.hex(32) : "",
    public_key: key.public_to_der[-32..].unpack1("H*")
  )
  joined = with_retries { server.join_match(join) }
  sent = [joined.seat, "join", join.header_hash, join.entropy, join.public_key, join.name].join("/")
  keep_receipt joined.receipt, terms, sent, entropy: join.entropy, public_key: join.public_key
  metadata = { "authorization" => "Bearer #{joined.seat_token}" }

  after_seq = 0
  with_retries do
    server.watch_match(Api::WatchMatchRequest.new(match_id:, after_seq:), metadata:).each do |response|
      next unless response.update # Anything else is a heartbeat.

      after_seq, prompt = response.update.seq, response.update.snapshot.prompt
      response.update.snapshot.ending&.then { keep_receipt _1, terms }
      next unless (text = prompt&.choices&.to_a&.sample&.text) # Only the prompted seat is sent choices.

      signature = key.sign(nil, "gnome/1/move/#{prompt["hash"]}/#{joined.seat}/#{text}").unpack1("H*")
      move = Api::SubmitCommandRequest.new(request_id: SecureRandom.uuid, match_id:, prompt_id: prompt.id, text:, signature:)
      keep_receipt with_retries { server.submit_command(move, metadata:) }.receipt, terms, "#{joined.seat}/move/#{prompt.id}/#{text}"
    rescue GRPC::Aborted, GRPC::FailedPrecondition => e
      late_note(e, move, joined.seat, terms)&.then { keep_receipt _1, terms, _1.command }
      warn e.details # A time-out or a pause came first. The stream says what is next.
    end
  end
rescue GRPC::BadStatus => e
  abort e.details
end
