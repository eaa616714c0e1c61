//! Turns the bytes of a PNG, JPEG, GIF or WebP file into an image that costs little memory.
//!
//! Typst keeps the pixels of a raster image until the PDF is written, but leaves one inside an SVG
//! compressed until its sheet is drawn. So each image is checked here and then shown through an SVG.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::base::sync::Mutex;

/// An image with more pixels than this is refused.
const MOST_PIXELS: u64 = 64_000_000;

/// An image with more pixels than this is reduced. They fill a sheet at 400 to the inch.
const PRINTED_PIXELS: u64 = 10_000_000;

/// The PDF writer takes no JPEG with a longer side.
const LONGEST_JPEG_SIDE: u32 = 1 << 14;

/// Held while a large image is decoded, so that many threads take no more memory than one.
static LARGE_IMAGE: Mutex<()> = Mutex::new(());

/// An image that the PDF writer can read.
pub struct Raster {
    pub bytes: Vec<u8>,
    pub extension: &'static str,
    /// In pixels of the original, before it is turned upright.
    size: (u32, u32),
    orientation: Orientation,
}

impl Raster {
    /// Whether `bytes` start as those of a raster image do.
    pub fn detect(bytes: &[u8]) -> bool {
        image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
    }

    /// Fails with the reason if the image is damaged or too large.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        let damaged = |error: ImageError| error.to_string().trim().to_lowercase();
        let format = image::guess_format(&bytes).map_err(damaged)?;
        let reader = ImageReader::with_format(Cursor::new(&bytes), format);
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let size @ (width, height) = decoder.dimensions();
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let pixels = u64::from(width) * u64::from(height);

        // A JPEG is copied into the PDF without being decoded.
        if format == ImageFormat::Jpeg && width.max(height) <= LONGEST_JPEG_SIDE {
            drop(decoder);
            return Ok(Self { bytes, extension: "jpg", size, orientation });
        }
        if pixels > MOST_PIXELS {
            let limit = MOST_PIXELS / 1_000_000;
            return Err(format!(
                "it has {width}×{height} pixels, and the limit is {limit} million"
            ));
        }
        let is_large = pixels > PRINTED_PIXELS;
        let _turn = is_large.then(|| LARGE_IMAGE.lock());
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        if format == ImageFormat::Png && !is_large {
            return Ok(Self { bytes, extension: "png", size, orientation });
        }
        if is_large {
            let scale = (PRINTED_PIXELS as f64 / pixels as f64).sqrt();
            let scaled = |side: u32| (f64::from(side) * scale).ceil() as u32;
            image = image.thumbnail_exact(scaled(width), scaled(height));
        }
        let mut bytes = Vec::new();
        image.write_to(Cursor::new(&mut bytes), ImageFormat::Png).map_err(damaged)?;
        Ok(Self { bytes, extension: "png", size, orientation })
    }

    /// The width and height in pixels, as a browser shows it.
    pub fn upright_size(&self) -> (u32, u32) {
        let (width, height) = self.size;
        if self.matrix()[0] == 0 { (height, width) } else { (width, height) }
    }

    /// An SVG that shows the image upright, if Typst can find the image at `path`.
    pub fn svg(&self, path: &str) -> String {
        let ((width, height), (right, bottom)) = (self.size, self.upright_size());
        let [a, b, c, d] = self.matrix();
        let x = if a + c < 0 { right } else { 0 };
        let y = if b + d < 0 { bottom } else { 0 };
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{right}' height='{bottom}'>\
             <image href='{path}' width='{width}' height='{height}' preserveAspectRatio='none' \
             transform='matrix({a} {b} {c} {d} {x} {y})'/></svg>"
        )
    }

    /// The turn or flip that a camera asks for, as the start of an SVG matrix.
    fn matrix(&self) -> [i8; 4] {
        match self.orientation {
            Orientation::NoTransforms => [1, 0, 0, 1],
            Orientation::FlipHorizontal => [-1, 0, 0, 1],
            Orientation::FlipVertical => [1, 0, 0, -1],
            Orientation::Rotate180 => [-1, 0, 0, -1],
            Orientation::Rotate90 => [0, 1, -1, 0],
            Orientation::Rotate270 => [0, -1, 1, 0],
            Orientation::Rotate90FlipH => [0, 1, 1, 0],
            Orientation::Rotate270FlipH => [0, -1, -1, 0],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Vec::new();
        DynamicImage::new_luma8(width, height).write_to(Cursor::new(&mut bytes), format).unwrap();
        bytes
    }

    #[test]
    fn a_sound_png_or_jpeg_keeps_its_bytes() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg] {
            let bytes = encoded(30, 20, format);
            let raster = Raster::new(bytes.clone()).unwrap();
            assert_eq!((raster.upright_size(), raster.bytes), ((30, 20), bytes));
        }
    }

    #[test]
    fn a_truncated_png_is_refused() {
        let bytes = encoded(300, 200, ImageFormat::Png);
        assert!(Raster::new(bytes[..bytes.len() - 30].to_vec()).is_err());
    }

    #[test]
    fn a_huge_image_is_refused_from_its_header() {
        let side = 40_000_u16.to_le_bytes();
        let frame = b"\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x01D\0;";
        let reason = Raster::new([&b"GIF89a"[..], &side, &side, frame].concat()).err().unwrap();
        assert!(reason.contains("40000×40000"), "{reason}");
    }

    #[test]
    fn a_photograph_is_turned_upright() {
        let raster = Raster::new(encoded(30, 20, ImageFormat::Jpeg)).unwrap();
        let turned = Raster { orientation: Orientation::Rotate90, ..raster };
        assert_eq!(turned.upright_size(), (20, 30));
        assert!(turned.svg("a.jpg").contains("matrix(0 1 -1 0 20 0)"));
    }
}
