/* Writing a volume. Threads cut their ranges of k-mers into blocks apart, so the blocks on each
 * side of a seam are cut again. That ends at the next anchor, where every writer starts a block. */
#include "kmer/storage/volume.h"

#include "io/source.h"

enum { TRANSFER_SIZE = 1 << 18 };

uint32_t frame_append(bioopt_buffer *out, const void *bytes, size_t size)
{
    const uint32_t checksum = checksum_update(0, bytes, size);
    const uint32_t words[] = {htole32((uint32_t)size), htole32(checksum)};
    buffer_append(out, &words[0], sizeof words[0]);
    buffer_append(out, bytes, size);
    buffer_append(out, &words[1], sizeof words[1]);
    return checksum;
}

void spill_release(spill_area *spill)
{
    block_file_release(spill->file);
    spill->file = NULL;
}

static bioopt_status open_spill(spill_area *spill)
{
    TRY(ALLOC(spill->file, 1));
    spill->file->origin = FILE_SCRATCH;
    spill->file->descriptor = -1;
    TRY(COPY_STRING(spill->file->path, spill->folder));
    return scratch_open(spill->folder, &spill->file->descriptor);
}

static bioopt_status join_spill(volume *made, spill_area *spill)
{
    TRY(spill->file ? BIOOPT_OK : open_spill(spill));
    owners_add(&spill->file->owners);
    made->file = spill->file;
    made->start = spill->file->size;
    return BIOOPT_OK;
}

void volume_begin(volume_writer *writer, volume *empty, volume_target target)
{
    writer->made = empty;
    writer->target = target;
    writer->overflowed = false;
    writer->frames = (bioopt_buffer){0};
    writer->mended = (kmer_store){.columns = empty->memory.columns};
    writer_begin(&writer->seam, &writer->mended);
}

void volume_writer_clear(volume_writer *writer)
{
    buffer_clear(&writer->frames);
    buffer_clear(&writer->seam.counts);
    store_clear(&writer->mended);
}

static bioopt_status flush(volume_writer *writer)
{
    const bioopt_buffer *frames = &writer->frames;
    block_file *scratch = writer->made->file;
    TRY(buffer_status(frames));
    if (writer->target.output) {
        TRY(bioopt_output_write(writer->target.output, frames->bytes, frames->size));
    } else if (writer->target.bytes) {
        buffer_append(writer->target.bytes, frames->bytes, frames->size);
    } else if (scratch) {
        if (!descriptor_write(scratch->descriptor, frames->bytes, frames->size)) {
            scratch_blame(scratch->path);
            return BIOOPT_ERROR_FILE;
        }
        scratch->size += frames->size;
    }
    buffer_rewind(&writer->frames);
    return BIOOPT_OK;
}

static bioopt_status write_block(volume_writer *writer, const kmer_block *block)
{
    TRY(index_add(&writer->made->index, block,
                  frame_append(&writer->frames, block->bytes, block->size)));
    return writer->frames.size >= TRANSFER_SIZE ? flush(writer) : BIOOPT_OK;
}

static bool writes_frames(const volume_writer *writer)
{
    return writer->target.output || writer->target.bytes || writer->made->file;
}

static bioopt_status overflow(volume_writer *writer)
{
    kmer_store *memory = &writer->made->memory;
    if (!writes_frames(writer)) {
        TRY(join_spill(writer->made, writer->target.spill));
        for (size_t b = 0; b < memory->block_count; b++) {
            TRY(write_block(writer, &memory->blocks[b]));
        }
    }
    writer->overflowed = true;
    store_clear(memory);
    return BIOOPT_OK;
}

/* Sends a block to any file. Unless the writer has then overflowed, it is to be kept too. */
static bioopt_status send_block(volume_writer *writer, const kmer_block *block)
{
    if (!writer->overflowed && writer->made->memory.bytes + block->size > writer->target.room) {
        TRY(overflow(writer));
    }
    return writes_frames(writer) ? write_block(writer, block) : BIOOPT_OK;
}

bioopt_status volume_add_block(volume_writer *writer, const kmer_block *block)
{
    TRY(send_block(writer, block));
    return writer->overflowed ? BIOOPT_OK : store_copy_block(&writer->made->memory, block);
}

static bioopt_status move_block(volume_writer *writer, kmer_block *block)
{
    TRY(send_block(writer, block));
    return writer->overflowed ? BIOOPT_OK : store_take_block(&writer->made->memory, block);
}

static bioopt_status move_mended(volume_writer *writer)
{
    TRY(writer->seam.status);
    for (size_t b = 0; b < writer->mended.block_count; b++) {
        TRY(move_block(writer, &writer->mended.blocks[b]));
    }
    store_clear(&writer->mended);
    return BIOOPT_OK;
}

bioopt_status volume_add(volume_writer *writer, kmer_store *tail)
{
    for (size_t b = 0; b < tail->block_count; b++) {
        kmer_block *block = &tail->blocks[b];
        const bool starts_well = writer->seam.rows == 0 || is_anchor(block->first);
        const bool ends_well =
            block_is_full(block) || (b + 1 < tail->block_count && is_anchor(block[1].first));
        if (starts_well && ends_well) {
            writer_end_block(&writer->seam);
            TRY(move_mended(writer));
            TRY(move_block(writer, block));
        } else {
            writer_add_block(&writer->seam, block);
            TRY(move_mended(writer));
        }
        memory_free(block->bytes);
        block->bytes = NULL;
    }
    store_clear(tail);
    return BIOOPT_OK;
}

bioopt_status volume_end(volume_writer *writer)
{
    writer_end_block(&writer->seam);
    TRY(move_mended(writer));
    TRY(flush(writer));
    writer->made->content = digest_end(&writer->made->index.sum);
    volume_writer_clear(writer);
    return BIOOPT_OK;
}

bioopt_status volume_spill(volume *rows, spill_area *spill)
{
    volume_writer writer;
    volume_begin(&writer, rows, (volume_target){.spill = spill});
    bioopt_status status = overflow(&writer);
    if (status == BIOOPT_OK) {
        status = volume_end(&writer);
    }
    volume_writer_clear(&writer);
    volume_forget_marks(rows, 0);
    return status;
}
